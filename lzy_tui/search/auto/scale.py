"""Scores of any size and sign as heights that a model can fit."""

import numpy as np

from lzy_tui.search.auto.space import Floats

LIMIT = 1e100
"""Scores are clipped to this, so that their squares and ratios stay finite."""
UNIT_QUANTILE, UNIT_SHARE = 0.37, 0.32
TAIL = 4.0


def merit_of(score: float, sign: int) -> float:
    """A score with more being better."""
    return max(-LIMIT, min(sign * score, LIMIT))


def median(values: Floats) -> Floats:
    """Along the first axis. numpy's own imports `numpy.ma` on first use, in the middle of a decision."""
    ordered = np.sort(values, 0)
    middle: Floats = (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
    return middle


class Scale:
    """The logarithm of the gap to the top: leaders are told apart finely, and a loss of 1e12 is merely bad."""

    def __init__(self, merits: Floats) -> None:
        self._top, self._bottom = merits.max(), merits.min()
        gaps = np.sort(self._top - merits[merits < self._top])
        self._unit = max(UNIT_SHARE * float(gaps[int(len(gaps) * UNIT_QUANTILE)]), 1 / LIMIT) if len(gaps) else 1.0
        raw = self._raw(merits)
        self._mean, self._spread = raw.mean(), max(float(raw.std()), 0.1)

    def _raw(self, merits: Floats) -> Floats:
        lead = (merits - self._top) / self._unit
        size = np.log1p(np.abs(lead))
        raw: Floats = np.sign(lead) * (np.minimum(size, TAIL) + np.log1p(np.maximum(size - TAIL, 0)))
        return raw

    def heights(self, merits: Floats) -> Floats:
        heights: Floats = (self._raw(merits) - self._mean) / self._spread
        return heights

    def merit(self, height: float) -> float:
        """For showing: never below the worst, where the logarithm would make a small error look absurd."""
        raw = float(height * self._spread + self._mean)
        size = min(abs(raw), TAIL) + np.expm1(np.clip(abs(raw) - TAIL, 0, 5))
        return float(max(self._top + np.sign(raw) * np.expm1(size) * self._unit, self._bottom))
