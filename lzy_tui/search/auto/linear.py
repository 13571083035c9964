"""Ridge regression, for what needs only a trend: a trial's time, its length, and the drift of hints."""

import numpy as np

from lzy_tui.search.auto.space import Floats


class Trend:
    def __init__(self, features: Floats, values: Floats, weights: Floats, stiffness: float) -> None:
        """`weights` say how freely each feature may count."""
        centre = features.mean(0)
        x, y = (features - centre) * weights, values - values.mean()
        if len(x) < len(weights):
            slopes = x.T @ np.linalg.solve(x @ x.T + stiffness * np.eye(len(x)), y)
        else:
            slopes = np.linalg.solve(x.T @ x + stiffness * np.eye(len(weights)), x.T @ y)
        self._slopes = slopes * weights
        self._level = values.mean() - centre @ self._slopes

    def __call__(self, features: Floats) -> Floats:
        values: Floats = features @ self._slopes + self._level
        return values
