"""How many steps a whole run of a configuration takes."""

import numpy as np

from lzy_tui.search.auto.linear import Trend
from lzy_tui.search.auto.scale import median
from lzy_tui.search.auto.space import Codes, Flags, Floats, Space


class Lengths:
    def __init__(self, space: Space, codes: Codes, features: Floats, lengths: Floats) -> None:
        """From finished trials."""
        self.usual, self._longest = float(median(lengths)), lengths.max()
        self._trend = Trend(features, np.log(lengths), space.damped(0.15), 0.3)
        self._dial = _dial(space, codes, lengths)

    def __call__(self, codes: Codes, features: Floats, steps: Floats) -> tuple[Floats, Flags]:
        """The lengths of trials that have come `steps` far, and whether a trial as long has finished."""
        lengths = self._dial[1][codes[:, self._dial[0]]] if self._dial else np.exp(self._trend(features))
        longer = lengths > 1.05 * self._longest + 1 if self._dial else np.zeros(len(steps), bool)
        # One that has clearly outrun its forecast may go on for a while yet.
        return np.where(steps > lengths + 0.5, 1.3 * steps, np.maximum(lengths, steps + 0.5)), ~longer


def _dial(space: Space, codes: Codes, lengths: Floats) -> tuple[int, Floats] | None:
    """A tuned number of epochs: the axis that lengths are in proportion to, and the length for each of its values.

    Short trials finish first, so a trend alone would take the long ones for short, and they would all be stopped.
    """
    for column, axis in enumerate(space.axes):
        if axis.counts is not None:
            counts = axis.counts[codes[:, column]]
            ratio = lengths.sum() / counts.sum() if counts.min() < counts.max() else 1.0
            if (np.abs(ratio * counts - lengths) <= np.maximum(0.05 * lengths, 1)).all():
                return column, ratio * axis.counts
    return None
