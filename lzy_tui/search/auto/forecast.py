"""Where an unfinished curve will end, judged by the finished curves of the same study.

A first guess extends the curve's recent rise and closes part of its gap to the best. A small Gaussian process for
each milestone then learns how wrong that guess was for finished trials of like shape and like values. The
numbers in both were fitted to recorded curves, by the error of the quantiles that they forecast.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lzy_tui.search.auto.lengths import Lengths
from lzy_tui.search.auto.scale import LIMIT, median
from lzy_tui.search.auto.space import Codes, Flags, Floats, Space
from lzy_tui.search.auto.trace import MILESTONES, Trace

RISE_KEPT, GAP_CLOSED = 0.6, 0.65
NUGGET = 0.015
AHEAD = 2
"""An unfinished curve is an example for the milestones that it has left this far behind."""
WITNESS = 1.5
"""A forecast is grounded only if the trial is at most this many times as far behind as a finished one once was."""


def _earlier(ratio: float) -> Codes:
    return np.maximum(MILESTONES.searchsorted(MILESTONES / ratio, "right") - 1, 0)


_LOOKS = np.stack([_earlier(1), _earlier(1.45), _earlier(2), _earlier(2)[_earlier(2)]])
"""For each milestone: itself, and the ones lately, halfway and a quarter of the way there."""
_GROWTH: Floats = MILESTONES / MILESTONES[_LOOKS[1]]  # named, as mypy takes 40 s over the nested form
_LATELY: Floats = np.log(_GROWTH).clip(0.1)


@dataclass(frozen=True)
class Forecast:
    merits: Floats
    spreads: Floats
    progress: Floats
    """The share of the expected steps that is done."""
    seconds_left: Floats
    grounded: Flags
    """Whether finished curves bear it out well enough to stop a trial on it."""


@dataclass(frozen=True)
class Examples:
    traces: Sequence[Trace]
    codes: Codes
    merits: Floats
    spreads: Floats
    """0 for a finished curve. Others have a forecast for a merit."""


class Forecaster:
    def __init__(self, space: Space, examples: Examples) -> None:
        self._space, self.examples = space, examples
        codes, merits, finished = examples.codes, examples.merits, examples.spreads == 0
        features = space.features(codes)
        lengths, reached = np.array([(trace.length, trace.reached) for trace in examples.traces]).T
        self._top, self._last = merits[finished].max(), int(reached[finished].max())
        self._weights = space.damped(0.1) * np.sqrt(2.5 / len(space.axes))
        self._places = features * self._weights
        self.lengths = Lengths(space, codes[finished], features[finished], lengths[finished])
        lengths = np.where(finished, lengths, self.lengths(codes, features, lengths)[0])

        at = np.arange(self._last + 1)
        peaks = np.array([trace.peaks for trace in examples.traces])
        gaps = self._top - peaks[finished][:, at]
        self._widest = gaps.max(0)
        self._tiny = max(1e-9 * abs(float(self._top)), 1 / LIMIT)
        self._units = np.abs(median(gaps)) + median(self._top - merits[finished]) + self._tiny
        falls = (peaks[:, -1] - merits)[finished].clip(0)
        self._jitter, self._deepest_fall = median(falls), falls.max()

        guess, scale, shape = self._guess(peaks[:, _LOOKS[:, at]].swapaxes(0, 1), at, lengths[:, None])
        errors = np.clip((merits[:, None] - guess) / scale, -8, 8).T
        ahead = ~finished & (reached >= at[:, None] + AHEAD)
        noise = NUGGET + np.where(finished | ahead, np.minimum(examples.spreads / scale.T, 1e3) ** 2 / 2, 1e6)
        self._shapes = shapes = shape.swapaxes(1, 2)
        covariance = _kernel(shapes[..., None], shapes[:, :, None], self._nearness(features))
        self._inverse = np.linalg.inv(covariance + noise[:, :, None] * np.eye(len(merits)))
        self._pull = np.einsum("mij,mj->mi", self._inverse, errors)
        self._surprise = (1 + (self._pull * errors).sum(1)) / (1 + finished.sum() + 0.4 * ahead.sum(1))

    def extended(self, traces: Sequence[Trace], codes: Codes) -> Forecaster:
        """With unfinished curves as further examples: most trials never finish, but show how their first steps go."""
        old, forecast = self.examples, self(traces, codes)
        examples = Examples(
            [*old.traces, *traces],
            np.concatenate([old.codes, codes]),
            np.concatenate([old.merits, forecast.merits]),
            np.concatenate([old.spreads, forecast.spreads + self._tiny]),
        )
        return Forecaster(self._space, examples)

    def _nearness(self, features: Floats) -> Floats:
        a, b = features * self._weights, self._places
        nearness: Floats = np.exp(2 * a @ b.T - (a * a).sum(1)[:, None] - (b * b).sum(1))
        return nearness

    def _guess(self, looks: Floats, at: Codes, lengths: Floats) -> tuple[Floats, Floats, Floats]:
        """The first guess, the size of its error, and three numbers for the shape of the curve."""
        level, lately, halfway, quarter = looks
        ahead = np.log(np.maximum(lengths / MILESTONES[at], 1.15))
        left = (ahead / np.log(np.maximum(lengths, 2))) ** 0.4
        gap, unit = self._top - level, self._units[at]
        room = np.maximum(gap, 0) + 0.55 * unit
        slowing = np.where(at >= 3, 0.1 + 2 * (level - halfway + self._tiny) / (level - quarter + 2 * self._tiny), 0.7)
        rise = room * np.tanh(np.where(at > 0, (level - lately) / _LATELY[at] / room, 0.15) * ahead * slowing)
        scale = 0.3 * rise + (0.5 * np.abs(gap) + 0.17 * unit) * left + self._jitter
        guess = level + RISE_KEPT * rise + GAP_CLOSED * np.maximum(gap, 0) * left
        return guess, scale, np.array([0.3 * rise / scale, 0.5 * gap * left / scale, np.arcsinh(3 * gap / unit)])

    def __call__(self, traces: Sequence[Trace], codes: Codes) -> Forecast:
        reached = np.array([trace.reached for trace in traces])
        steps, paces = np.array([(trace.length, trace.pace) for trace in traces]).T
        at = np.minimum(reached, self._last)
        looks = np.array([trace.peaks[_LOOKS[:, trace.reached]] for trace in traces]).T
        features = self._space.features(codes)
        lengths, matched = self.lengths(codes, features, steps)
        witnessed = self._top - looks[0] <= WITNESS * self._widest[at]
        guess, scale, shape = self._guess(looks, at, lengths)
        shared = _kernel(shape[..., None], self._shapes[:, at], self._nearness(features))
        variance = _kernel(shape, shape, 1) + NUGGET - np.einsum("qi,qij,qj->q", shared, self._inverse[at], shared)
        return Forecast(
            merits=np.maximum(guess + scale * (shared * self._pull[at]).sum(1), looks[0] - self._deepest_fall),
            spreads=scale * np.sqrt(np.abs(variance) * self._surprise[at]),
            progress=steps / lengths,
            seconds_left=(lengths - steps) * paces,
            grounded=matched & witnessed & (reached > 0) & (reached <= self._last),
        )


def _kernel(a: Floats, b: Floats, nearness: Floats | float) -> Floats:
    (rise_a, gap_a, level_a), (rise_b, gap_b, level_b) = a, b
    alike = np.exp(-0.5 * (level_a - level_b) ** 2 - 20 * (rise_a - rise_b) ** 2)
    covariance: Floats = (
        0.05 + 2.5 * rise_a * rise_b + 0.5 * gap_a * gap_b + 0.65 * nearness + (0.7 + 0.3 * nearness) * alike
    )
    return covariance
