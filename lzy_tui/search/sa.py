"""`sa`: simulated annealing towards the best other value."""

import math
import random
from collections.abc import Sequence

from lzy_tui.search.ledger import NO_SCORE
from lzy_tui.search.walk import Walk

TIE = 1e-4


def best_other_value(merits: Sequence[float], current: int, temperature: float, draws: random.Random) -> int:
    rival = max((place for place in range(len(merits)) if place != current), key=merits.__getitem__)
    if merits[rival] == NO_SCORE:
        return current
    gain = merits[rival] - merits[current]
    if gain > 0:
        return rival
    if abs(gain) < TIE or temperature <= 0:
        return current
    return rival if draws.random() < math.exp(gain / temperature) else current


class Annealing(Walk):
    rule = best_other_value
