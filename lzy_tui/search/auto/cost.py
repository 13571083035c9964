"""How long a configuration will take."""

import numpy as np

from lzy_tui.search.auto.evidence import Evidence
from lzy_tui.search.auto.linear import Trend
from lzy_tui.search.auto.space import Floats, Space

BENDS, STIFFNESS = 0.11, 0.05
CHEAPEST = 0.27
"""Added to every cost, in average trials: a trial that is almost free still has a start-up, and teaches little."""
OVERRUN = 1.2
"""A trial that has printed nothing is taken to need this many times as long as it has had."""


class Cost:
    """In logarithms of the time of an average trial. Where no times are known, all trials cost the same."""

    def __init__(self, space: Space, evidence: Evidence) -> None:
        self._trend, self._average = None, 0.0
        seconds, features = evidence.seconds.copy(), evidence.features
        # A crash is quick, but must not make its values look like a bargain.
        timed = evidence.known & (seconds > 0)
        if timed.sum() > 1:
            self._trend = _fit(space, features[timed], seconds[timed])
            silent = evidence.pending & ~evidence.known
            seconds[silent] *= OVERRUN * (evidence.forecaster.lengths.usual if evidence.forecaster else 1)
            if (late := silent & (np.log(seconds + 1e-300) > self._trend(features))).any():
                timed |= late
                self._trend = _fit(space, features[timed], seconds[timed])
        if timed.any():
            self._average = seconds[timed].mean()

    def of_configurations(self, features: Floats) -> Floats:
        if not self._trend:
            return np.zeros(len(features))
        cost: Floats = np.logaddexp(self._trend(features) - np.log(self._average), np.log(CHEAPEST))
        return cost

    def of_seconds(self, seconds: Floats) -> Floats:
        return np.log(seconds / self._average + 1e-3) if self._average else np.zeros(len(seconds))


def _fit(space: Space, features: Floats, seconds: Floats) -> Trend:
    return Trend(features, np.log(seconds), space.damped(BENDS), STIFFNESS)
