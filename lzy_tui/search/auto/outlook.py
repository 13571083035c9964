"""What a slot's time is worth, at one moment: the improvement to expect for it, in logarithms."""

from dataclasses import dataclass

import numpy as np

from lzy_tui.search.auto.cost import Cost
from lzy_tui.search.auto.evidence import Evidence
from lzy_tui.search.auto.hazard import Hazard
from lzy_tui.search.auto.kernel import Kernel, Sample
from lzy_tui.search.auto.lore import Lore
from lzy_tui.search.auto.posterior import Posterior, log_improvement
from lzy_tui.search.auto.scale import Scale
from lzy_tui.search.auto.space import Codes, Floats, Space

LEADERS = 5
WAITING = 64
"""Only the newest so many running trials keep others away, so that a large cluster does not slow the decisions."""
CRASH_DOUBT = 1.0
SLUMP_DOUBT = 0.18
"""Doubt for each unit of height below the top: poor results are the more erratic."""

# A forecast's error is Student's t with 5 degrees of freedom, as curves do surprise.
_ERRORS = np.linspace(-4, 7, 45)
_CHANCES = (1 + _ERRORS**2 / 5) ** -3
_CHANCES /= _CHANCES.sum()


@dataclass(frozen=True)
class Taste:
    boldness: float
    """Uncertainty counts so many times."""
    thrift: float
    """Time counts to this power."""
    restlessness: float
    """A configuration shares its worth with its copies, to this power. A parameter that does nothing is never quite
    known to, so the leader with only that one changed would always seem the safest bet.
    """


class Outlook:
    """Needs a trial with a score."""

    def __init__(self, space: Space, evidence: Evidence, kernel: Kernel, lore: Lore | None, lessons: int) -> None:
        """The kernel takes `lessons` steps of learning on the way."""
        self._space, self._lore, self.evidence = space, lore, evidence
        self.best = float(evidence.merits[evidence.scored].max())
        # A hopeful forecast must not become the top that everything else is measured from.
        ceiling: Floats = (evidence.merits - evidence.spreads).clip(self.best)
        sober = np.minimum(evidence.merits, ceiling)
        self.scale = Scale(sober[evidence.known])
        low, middle, high = self.scale.heights(evidence.merits + np.array([[-1.0], [0], [1]]) * evidence.spreads)
        heights = (low + 2 * middle + high) / 4
        doubts = np.hypot((high - low) / 2, SLUMP_DOUBT * (heights[evidence.known].max() - heights))
        heights[evidence.crashed], doubts[evidence.crashed] = heights[evidence.known].min(), CRASH_DOUBT

        used = evidence.known | evidence.crashed
        features = evidence.features[used]
        sample = Sample(features, heights[used] - self._tilt(features), doubts[used])
        for _ in range(lessons):
            kernel.learn(sample)
        waiting = evidence.features[evidence.pending][-WAITING:]
        self._posterior = Posterior(kernel, sample, waiting)
        fitted = self._posterior.fitted + self._tilt(np.concatenate([features, waiting]))
        # The model's own top, not the best score: with noisy scores that one was partly luck.
        self._target = fitted.max()
        self.leaders: Codes = evidence.codes[used][np.argsort(-heights[used] - fitted[: len(features)])[:LEADERS]]
        self._cost = Cost(space, evidence)
        self._hazard = Hazard(space, evidence.codes[used], evidence.crashed[used]) if evidence.crashed.any() else None

    def _tilt(self, features: Floats) -> Floats | float:
        return self._lore.tilt(features) if self._lore else 0.0

    def expected_merit(self, codes: Codes) -> float:
        features = self._space.features(codes[None])
        return self.scale.merit(float((self._posterior.predict(features)[0] + self._tilt(features))[0]))

    def worth_of_starting(self, codes: Codes, taste: Taste) -> Floats:
        features = self._space.features(codes)
        means, spreads, copies = self._posterior.predict(features)
        worth = log_improvement(means + self._tilt(features) - self._target, taste.boldness * spreads)
        worth -= taste.thrift * self._cost.of_configurations(features) + taste.restlessness * np.log1p(copies)
        return worth + 2 * self._hazard.log_survival(codes) if self._hazard else worth

    def worth_of_finishing(self, merits: Floats, spreads: Floats, seconds: Floats) -> Floats:
        """For trials with these forecasts, and so long still to run."""
        heights = self.scale.heights(merits[:, None] + spreads[:, None] * _ERRORS)
        gains = np.maximum(heights - self.scale.heights(np.array(self.best)), 0) @ _CHANCES
        worth: Floats = np.log(gains + 1e-30) - self._cost.of_seconds(seconds)
        return worth
