"""The Gaussian process that predicts the height of a configuration."""

import math

import numpy as np

from lzy_tui.search.auto.kernel import Kernel, Sample
from lzy_tui.search.auto.space import Floats

SAME = 0.42
"""Two configurations count as copies if their heights are not expected to differ by much more than this."""

_LEADS = np.linspace(-12, 12, 241)
_LOG_GAINS = np.log([z * math.erfc(-z / 2**0.5) / 2 + math.exp(-z * z / 2) / math.sqrt(math.tau) for z in _LEADS])


class Posterior:
    def __init__(self, kernel: Kernel, sample: Sample, waiting: Floats) -> None:
        """`waiting` will soon be known: they take away uncertainty around them, and leave the mean alone."""
        self._kernel, known = kernel, len(sample.heights)
        features = np.concatenate([sample.features, waiting])
        self._compare = kernel.against(features)
        parts = kernel.among(features)
        whiten = kernel.whitener(parts, np.concatenate([sample.doubts, np.zeros(len(waiting))]))
        white = whiten[:known, :known] @ (sample.heights - kernel.mean(sample.features))
        self.fitted: Floats = kernel.mean(features) + parts.covariance[:, :known] @ (white @ whiten[:known, :known])
        """The means for the sample, and then for those waiting."""
        self._variances = (parts.covariance.diagonal() + 2 * kernel.noise).astype(np.float32)
        self._white, self._whiten = white.astype(np.float32), whiten.T.astype(np.float32)

    def predict(self, features: Floats) -> tuple[Floats, Floats, Floats]:
        """Means, spreads, and how many copies of each have been started: trials that differ in nothing that matters."""
        between, own = self._compare(features).covariance, self._kernel.variance(features)
        apart = own[:, None] + self._variances - 2 * between
        shared = between @ self._whiten
        spreads = np.sqrt(np.maximum(own - np.einsum("ij,ij->i", shared, shared), 1e-5))
        means = self._kernel.mean(features) + shared[:, : len(self._white)] @ self._white
        return means, spreads, np.exp(-np.minimum(apart / SAME**2, 30)).sum(1)


def log_improvement(lead: Floats, spread: Floats) -> Floats:
    """The logarithm of the expected positive part of a normal variable."""
    z = lead / spread
    improvement: Floats = np.log(spread) + np.interp(z, _LEADS, _LOG_GAINS) + np.minimum(z - _LEADS[0], 0)
    return improvement
