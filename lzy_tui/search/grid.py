"""`grid`: every configuration, in the order of the scope file."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from lzy_tui.search.lattice import USED_UP, Lattice
from lzy_tui.search.ledger import Ledger
from lzy_tui.search.strategy import End, Fate, Problem, Proposal, Result, Strategy
from lzy_tui.study.scope import Point


class Grid(Strategy):
    reason = "next in the grid"

    def __init__(self, problem: Problem, state: Mapping[str, Any] | None = None) -> None:
        super().__init__(problem, state)
        self._ledger = Ledger(problem)
        self._ahead = self._route(Lattice(problem.scope))
        self._behind: deque[Point] = deque()
        """Points to run that the route may have passed already."""

    def _route(self, lattice: Lattice) -> Iterator[Point]:
        return lattice.in_order()

    def tell(self, result: Result) -> None:
        self._ledger.record(result)
        if result.fate is Fate.STOPPED:
            self._behind.append(result.point)

    def ask(self) -> Proposal | End:
        if self._ledger.full:
            return End(USED_UP)
        for point in self._ahead:
            if point not in self._ledger:
                return Proposal(point, self.reason)
        while self._behind:
            if (point := self._behind.popleft()) not in self._ledger:
                return Proposal(point, "was stopped early: needs its full score")
        return End(USED_UP)
