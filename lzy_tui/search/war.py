"""Who gets the next free slot, when contenders compete."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

SHARED_EVENLY = 0.1
"""This share of the slots goes by weight alone, so that none starves."""
_STEEPNESS = 4.0


@dataclass(frozen=True)
class Rival:
    weight: float
    best: float | None
    """Larger is better."""
    trials: int
    warm_up: int


def odds(rivals: Mapping[str, Rival], scores: Sequence[float]) -> dict[str, float]:
    """Each rival's chance. `scores` are some of the leader's own, which say how large a gap is large."""
    if warming := [name for name, rival in rivals.items() if rival.trials < rival.warm_up]:
        fewest = min(rivals[name].trials for name in warming)
        due = [name for name in warming if rivals[name].trials == fewest]
        return {name: (name in due) / len(due) for name in rivals}
    bests = [rival.best for rival in rivals.values() if rival.best is not None]
    top = max(bests, default=0.0)
    usual_gap = (top - statistics.median(scores) if scores else 0) or top - min(bests, default=0.0) or 1.0

    def merit(rival: Rival) -> float:
        if rival.best is None:
            return 0.0 if bests else rival.weight
        return rival.weight * math.exp(-_STEEPNESS * (top - rival.best) / usual_gap)

    merits, weights = sum(map(merit, rivals.values())), sum(rival.weight for rival in rivals.values())
    return {
        name: (1 - SHARED_EVENLY) * merit(rival) / merits + SHARED_EVENLY * rival.weight / weights
        for name, rival in rivals.items()
    }
