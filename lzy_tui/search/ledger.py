"""Which points have been tried, and how they rank."""

import math

from lzy_tui.search.strategy import Fate, Problem, Result
from lzy_tui.study.scope import Point

NO_SCORE = -math.inf


class Ledger:
    """For strategies that need full scores: a point that was stopped early counts as not tried."""

    def __init__(self, problem: Problem) -> None:
        self._sign = -1 if problem.minimize else 1
        self._size = problem.scope.size
        self.merits: dict[Point, float] = {}
        """The points that have ended. More is better, whatever the direction."""
        self.pending: set[Point] = set()

    def record(self, result: Result) -> None:
        self.merits.pop(result.point, None)
        self.pending.discard(result.point)
        if result.fate is Fate.PENDING:
            self.pending.add(result.point)
        elif result.fate is not Fate.STOPPED:
            self.merits[result.point] = NO_SCORE if result.score is None else self._sign * result.score

    def __contains__(self, point: Point) -> bool:
        return point in self.merits or point in self.pending

    def __len__(self) -> int:
        return len(self.merits) + len(self.pending)

    @property
    def full(self) -> bool:
        return len(self) >= self._size
