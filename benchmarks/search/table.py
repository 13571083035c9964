"""Recorded training runs: what every configuration of a grid printed, and how long it took."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

START_UP = 0.03
"""What every trial spends before its first epoch, in average trainings."""


class Table:
    """An `.npz` file with `scores` (a row a configuration, padded with NaN), `seconds` and `meta` (JSON)."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            meta = json.loads(str(arrays["meta"]))
            self._scores, self._seconds = arrays["scores"], arrays["seconds"]
        self.name = path.stem
        self.family: str = meta["family"]
        self.minimize: bool = meta["minimize"]
        self.scope: dict[str, list[str]] = meta["scope"]
        self.trainings: float = meta["trainings"]
        """The budget of all slots together, in average trainings."""
        self.average = float(self._seconds.mean())
        self.size = len(self._scores)
        self._lengths = np.count_nonzero(~np.isnan(self._scores), axis=1)
        finals = self._scores[np.arange(self.size), self._lengths - 1]
        losses = np.where(self._lengths == 0, np.inf, finals if self.minimize else -finals)
        self._ranks = 1 + np.sort(losses).searchsorted(losses)

    def row(self, values: Mapping[str, str]) -> int:
        row = 0
        for name, choices in self.scope.items():
            row = row * len(choices) + choices.index(values[name])
        return row

    def rank(self, row: int) -> int:
        return int(self._ranks[row])

    def epoch_seconds(self, row: int) -> float:
        return float(self._seconds[row]) / max(1, int(self._lengths[row]))

    def printed(self, row: int) -> list[float | None]:
        """What each epoch prints, if anything. No epochs means a crash."""
        scores = self._scores[row, : self._lengths[row]].tolist()
        if self.family != "sparse":
            return scores
        return [None if score == before else score for before, score in zip([None, *scores], scores, strict=False)]
