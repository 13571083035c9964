"""`random`: configurations drawn at random, none twice."""

from collections.abc import Iterator

from lzy_tui.search.grid import Grid
from lzy_tui.search.lattice import Lattice, dice, random_point
from lzy_tui.study.scope import Point

MISSES = 20
"""Draws in a row that hit tried points, before the few that are left are taken in turn."""


class RandomSearch(Grid):
    reason = "drawn at random"

    def _route(self, lattice: Lattice) -> Iterator[Point]:
        # A value is drawn for each name, so that a choice which opens many `@if` parameters is no likelier for it.
        while True:
            draws = dice(self.problem.seed, len(self._ledger))
            points = (random_point(self.problem.scope, draws) for _ in range(MISSES))
            if (point := next((p for p in points if p not in self._ledger), None)) is None:
                break
            yield point
        yield from lattice.scattered(self.problem.seed)
