"""`vsa`: annealing that draws among all values of a parameter."""

import math
import random
from collections.abc import Sequence

from lzy_tui.search.course import best_value
from lzy_tui.search.ledger import NO_SCORE
from lzy_tui.search.walk import Walk


def softmax_value(merits: Sequence[float], current: int, temperature: float, draws: random.Random) -> int:
    if (top := max(merits)) == NO_SCORE or temperature <= 0:
        return best_value(merits, current, temperature, draws)
    return draws.choices(range(len(merits)), [math.exp((merit - top) / temperature) for merit in merits])[0]


class SoftmaxAnnealing(Walk):
    rule = softmax_value
