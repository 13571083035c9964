"""How alike the scores of two configurations are: an effect for each parameter, and a smooth joint part."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lzy_tui.search.auto.space import Floats, Space

# What is believed before any result, for heights with a spread of 1. The first two are shared out among the axes.
STRETCH, EFFECT, JOINT, NOISE = 3.5, 1.8, 1.8, 0.03
BENDS_APART, BENDS_ALONE = 0.07, 0.2
TWINNED = 0.55
"""The share of their effects that parameters with the same values are believed to have in common."""
ARCH, ARCH_VARIANCE = 0.6, 1.0
"""Users put their ranges around what they expect to be good, so scores tend to fall off towards both ends. How much is
one unknown for the whole scope, with this mean and variance: every axis is evidence on it, and it may prove negative.
"""
SHARED_DOUBT = 0.1
"""Forecasts for like configurations tend to be wrong in the same way: this is that share of their variance."""


@dataclass(frozen=True)
class Sample:
    features: Floats
    heights: Floats
    doubts: Floats
    """How far each height may be off, beyond the noise."""


class Parts(NamedTuple):
    covariance: Floats
    alike: Floats
    """Its joint part (Matérn 3/2), as a correlation."""
    decay: Floats
    """That part's exponential factor."""


class Kernel:
    """Its settings are learnt a step at a time, so that no decision has to wait for a whole fit."""

    def __init__(self, space: Space) -> None:
        self._owner, axes = space.owner, max(1, len(space.axes))
        self._apart, self._alone = space.damped(BENDS_APART) ** 2, space.damped(BENDS_ALONE) ** 2
        self._twins, self._arch = space.twins, space.arch
        self._usual = np.log([STRETCH / axes] * axes + [EFFECT / axes] * axes + [JOINT, NOISE])
        # The logarithms of the settings are `usual + leeway @ free`, with `free` standard normal: an axis that
        # matters alone tends to matter with the others, and all axes tend to be alike.
        own, both, groups = np.eye(2 * axes), np.tile(np.eye(axes), (2, 1)), np.repeat(np.eye(2), axes, axis=0)
        self._leeway = np.zeros((2 * axes + 2, 3 * axes + 4))
        self._leeway[:-2, :-2] = np.hstack([1.3 * own, 1.9 * both, 0.7 * groups])
        self._leeway[-2:, -2:] = np.diag([0.7, 0.9])
        self._free, self._stride, self._slope = np.zeros((3, 3 * axes + 4))
        self._settle()

    def _settle(self) -> None:
        settings = np.exp(self._usual + self._leeway @ self._free)
        stretch, effect = settings[:-2].reshape(2, -1)
        self._stretch = np.sqrt(5 * stretch[self._owner] * self._apart).astype(np.float32)
        self._reach = np.sqrt(effect[self._owner] * self._alone).astype(np.float32)
        self._arches = self._reach * self._arch
        self._joint, self.noise = float(settings[-2]), float(settings[-1])

    def _effects(self, features: Floats) -> Floats:
        """The additive part of the covariance of two configurations is one's features times the other's effects."""
        sized: Floats = features * self._reach
        for twins in self._twins:
            own = sized[:, twins]
            sized[:, twins] = (1 - TWINNED) * own + TWINNED * own.sum(1, keepdims=True)
        sized *= self._reach
        sized += np.outer(ARCH_VARIANCE * (features @ self._arches), self._arches)
        return sized

    def mean(self, features: Floats) -> Floats:
        """The heights that are expected before any result."""
        heights: Floats = ARCH * (features @ self._arches)
        return heights

    def against(self, known: Floats) -> Callable[[Floats], Parts]:
        """Compares other configurations with these, until the settings change. The work on these is done once."""
        far_known = known * self._stretch
        towards, lengths, effects = -2 * far_known.T, (far_known * far_known).sum(1), self._effects(known).T

        def compare(features: Floats) -> Parts:
            # In place, as each fresh array of this size costs page faults.
            far = features * self._stretch
            squares = far @ towards
            squares += np.square(far, out=far).sum(1)[:, None]
            squares += lengths
            alike = np.sqrt(np.abs(squares, out=squares), out=squares)
            decay = np.negative(alike)
            alike += 1
            alike *= np.exp(decay, out=decay)
            covariance = features @ effects
            covariance += self._joint * alike
            covariance += 1
            return Parts(covariance, alike, decay)

        return compare

    def variance(self, features: Floats) -> Floats:
        variance: Floats = self._joint + np.einsum("ij,ij->i", features, self._effects(features)) + 1
        return variance

    def among(self, features: Floats) -> Parts:
        """In double precision, which factoring needs."""
        exact = features.astype(float, copy=False)
        return self.against(exact)(exact)

    def whitener(self, parts: Parts, doubts: Floats) -> Floats:
        """The inverse of the Cholesky factor, for heights as they are measured."""
        covariance = np.outer(SHARED_DOUBT * doubts, doubts)
        covariance *= parts.alike
        covariance += parts.covariance
        covariance.flat[:: len(doubts) + 1] += self.noise + 1e-3 + (1 - SHARED_DOUBT) * doubts**2
        return _invert_lower(np.linalg.cholesky(covariance))

    def loosen(self) -> None:
        """Begin a new fit from the present settings."""
        self._stride[:], self._slope[:] = 0.2, 0

    def learn(self, sample: Sample) -> None:
        """One step of resilient propagation up the posterior of the settings."""
        x = sample.features.astype(float)
        _, alike, decay = parts = self.among(x)
        whiten = self.whitener(parts, sample.doubts)
        inverse = whiten.T @ whiten
        weights = inverse @ (sample.heights - self.mean(x))
        pull = (np.outer(weights, weights) - inverse) / 2
        falling = pull * decay
        stretch = -self._joint * self._stretch**2 * (falling.sum(1) @ (x * x) - (x * (falling @ x)).sum(0))
        effect = (self._effects(x) * (pull @ x)).sum(0) + ARCH / 2 * (weights @ x) * self._arches
        sizes = [self._joint * (pull * alike).sum(), self.noise * np.trace(pull)]
        gradient = np.concatenate([np.bincount(self._owner, stretch), np.bincount(self._owner, effect), sizes])
        slope = np.sign(gradient @ self._leeway - self._free)
        turned = slope * self._slope
        self._stride *= np.where(turned > 0, 1.2, np.where(turned < 0, 0.5, 1))
        self._slope = np.where(turned < 0, 0, slope)
        self._free = np.clip(self._free + self._stride * self._slope, -4, 4)
        self._settle()


def _invert_lower(lower: Floats) -> Floats:
    """By halves: numpy has no triangular solver, and importing SciPy's would hold up the first trials."""
    if (half := len(lower) // 2) < 20:
        return np.linalg.inv(lower)
    inverse = np.zeros_like(lower)
    inverse[:half, :half] = first = _invert_lower(lower[:half, :half])
    inverse[half:, half:] = second = _invert_lower(lower[half:, half:])
    inverse[half:, :half] = -second @ lower[half:, :half] @ first
    return inverse
