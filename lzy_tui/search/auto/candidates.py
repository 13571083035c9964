"""Configurations worth rating: far and wide, and around the leaders."""

import numpy as np

from lzy_tui.search.auto.space import Codes, Space

INWARD = 0.6
"""How far the opening leans away from the ends of a long line. Users' ranges tend to surround the optimum."""


class Candidates:
    def __init__(self, space: Space, draws: np.random.Generator) -> None:
        self._space, self._draws = space, draws
        self._ordered = np.array([axis.ordered for axis in space.axes], bool)
        self._inward = np.array([INWARD * (axis.arch.any() and axis.one_kind) for axis in space.axes])
        self._starts = np.cumsum(space.sizes) - space.sizes
        self._orders = np.array([*axis.order.tolist() for axis in space.axes], np.intp)
        self._ranks = np.array([*axis.rank.tolist() for axis in space.axes], np.intp)

    def anywhere(self, count: int) -> Codes:
        return (self._draws.random((count, len(self._starts))) * self._space.sizes).astype(np.intp)

    def spread(self, count: int) -> Codes:
        """Each parameter's values are covered from end to end."""
        offsets = 2 * (np.arange(count)[:, None] + self._draws.random(len(self._starts))) / count - 1
        shares = (1 + offsets - self._inward * (offsets - offsets**3)) / 2
        ranks = (self._draws.permuted(shares, axis=0) * self._space.sizes).astype(np.intp)
        codes: Codes = self._orders[self._starts + ranks]
        return codes

    def around(self, centres: Codes, count: int, changes: float) -> Codes:
        """Each is one of the centres with about `changes` values changed, and at least one."""
        codes = centres[self._draws.integers(len(centres), size=count)]
        changed = self._draws.random(codes.shape) < (changes - 1) / codes.shape[1]
        changed[np.arange(count), self._draws.integers(codes.shape[1], size=count)] = True
        rows, columns = np.nonzero(changed)
        sizes, starts, chance = self._space.sizes[columns], self._starts[columns], self._draws.random(len(rows))
        # Strides of every order of size, so that 10,000 values are refined as well as crossed.
        strides = np.where(self._ordered[columns], sizes**chance, 1 + (sizes - 1) * chance).astype(np.intp)
        strides[self._draws.random(len(rows)) < 0.5] *= -1
        codes[rows, columns] = self._orders[starts + (self._ranks[starts + codes[rows, columns]] + strides) % sizes]
        return codes
