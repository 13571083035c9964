"""Gradient boosting on Friedman's regression problem. It prints its validation loss as it grows."""

import argparse

from sklearn.datasets import make_friedman1
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import mean_squared_error

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rate", type=float, default=0.1)
parser.add_argument("--leaves", type=int, default=31)
parser.add_argument("--min-leaf", type=int, default=20)
parser.add_argument("--l2", type=float, default=0)
parser.add_argument("--features", type=float, default=1)
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

inputs, targets = make_friedman1(8000, n_features=20, noise=1, random_state=0)
model = HistGradientBoostingRegressor(
    learning_rate=options.rate,
    max_leaf_nodes=options.leaves,
    min_samples_leaf=options.min_leaf,
    l2_regularization=options.l2,
    max_features=options.features,
    early_stopping=False,
    warm_start=True,
    random_state=options.seed,
)
for trees in range(50, 501, 50):
    model.set_params(max_iter=trees).fit(inputs[:5000], targets[:5000])
    print(f"trees={trees} val_loss={mean_squared_error(targets[5000:], model.predict(inputs[5000:])):.4f}")
