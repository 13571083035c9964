"""Which values crash the program."""

import numpy as np

from lzy_tui.search.auto.space import Codes, Flags, Floats, Space

BANDS = 12
"""The values of a longer range are pooled with their neighbours."""
ROUNDS = 6


class Hazard:
    """Each value has a chance of causing a crash. The blame for one is shared by those chances, and they by it."""

    def __init__(self, space: Space, codes: Codes, crashed: Flags) -> None:
        self._space = space
        bands = [min(axis.size, BANDS) if axis.ordered else axis.size for axis in space.axes]
        starts = np.cumsum([1, *bands])
        # Cell 0 is for a parameter that is switched off, which is never blamed.
        self._cells = [
            np.append(start + axis.rank * count // axis.size, 0)
            for axis, start, count in zip(space.axes, starts, bands, strict=False)
        ]
        cells = self._cells_of(codes)
        runs = np.bincount(cells.ravel(), minlength=starts[-1])
        self._chances = np.full(starts[-1], 0.1)
        for _ in range(ROUNDS):
            suspects = self._chances[cells[crashed]] + 1e-9
            blame = suspects / suspects.sum(1, keepdims=True)
            self._chances = np.bincount(cells[crashed].ravel(), blame.ravel(), starts[-1]) / (runs + 0.3)
            self._chances[0] = 0

    def _cells_of(self, codes: Codes) -> Codes:
        columns = self._space.searched(codes).T
        return np.stack([cells[column] for cells, column in zip(self._cells, columns, strict=True)], axis=1)

    def log_survival(self, codes: Codes) -> Floats:
        survival: Floats = np.log1p(-self._chances[self._cells_of(codes)]).sum(1)
        return survival
