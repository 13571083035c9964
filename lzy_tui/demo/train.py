"""A neural network learns to tell five noisy spirals apart.

Like any program that lzy-tui tunes, it reads a file of `name = value` lines and prints laozhongyi_SCORE.
"""

import math
import sys
import time
from pathlib import Path

import numpy as np

ARMS = 5
EPOCH_SECONDS = 0.14  # an epoch lasts at least this long, so that a fast machine leaves something to watch


def spirals(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    labels, radius = rng.integers(ARMS, size=count), rng.uniform(0.1, 1, count)
    angle = 2 * np.pi * labels / ARMS + 7 * radius + rng.normal(0, 0.24, count)
    return (2 * radius * np.array([np.cos(angle), np.sin(angle)])).T.astype(np.float32), labels


class Network:
    def __init__(self, config: dict[str, str], rng: np.random.Generator) -> None:
        sizes = [2, *[int(config["hidden"])] * int(config["layers"]), ARMS]
        self.relu = config["activation"] == "relu"
        shapes = [(sizes[layer] + 1, sizes[layer + 1]) for layer in range(len(sizes) - 1)]  # the last row is the bias
        self.weights = [rng.normal(0, math.sqrt(2 / rows), (rows, cols)).astype(np.float32) for rows, cols in shapes]

    def forward(self, points: np.ndarray) -> list[np.ndarray]:
        """The input and the output of each layer. The last is each class's log probability."""
        layers = [points]
        for weights in self.weights[:-1]:
            mixed = layers[-1] @ weights[:-1] + weights[-1]
            layers.append(np.maximum(mixed, 0) if self.relu else np.tanh(mixed))
        logits = layers[-1] @ self.weights[-1][:-1] + self.weights[-1][-1]
        logits -= logits.max(1, keepdims=True)
        return [*layers, logits - np.log(np.exp(logits).sum(1, keepdims=True))]

    def gradients(self, points: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
        *inputs, log_odds = self.forward(points)
        error = (np.exp(log_odds) - np.eye(ARMS, dtype=np.float32)[labels]) / len(labels)
        found = []
        for layer, weights in zip(reversed(inputs), reversed(self.weights), strict=True):
            found.append(np.vstack([layer.T @ error, error.sum(0)]))
            error = error @ weights[:-1].T * (layer > 0 if self.relu else 1 - layer * layer)
        return found[::-1]


def train(config: dict[str, str]) -> None:
    rng = np.random.default_rng(0)
    (points, labels), (test_points, test_labels) = spirals(2048, rng), spirals(2000, rng)
    network, epochs, batch = Network(config, rng), int(config["epochs"]), int(config["batch"])
    decay, momentum, steps = float(config["weight_decay"]), float(config["momentum"]), 0
    means, squares = ([np.zeros_like(weights) for weights in network.weights] for _ in range(2))
    print(f"{sum(weights.size for weights in network.weights):,} weights, {config['optimizer']}, batch {batch}")
    for epoch in range(1, epochs + 1):
        began, rate = time.monotonic(), float(config["lr"]) * (1 + math.cos(math.pi * (epoch - 1) / epochs)) / 2
        for rows in np.array_split(rng.permutation(len(labels)), max(1, len(labels) // batch)):
            steps += 1
            gradients = network.gradients(points[rows], labels[rows])
            for weights, gradient, mean, square in zip(network.weights, gradients, means, squares, strict=True):
                gradient += decay * weights
                if config["optimizer"] == "adam":
                    mean += 0.1 * (gradient - mean)
                    square += 0.001 * (gradient * gradient - square)
                    weights -= rate * mean / (1 - 0.9**steps) / (np.sqrt(square / (1 - 0.999**steps)) + 1e-8)
                else:
                    mean[:] = momentum * mean + gradient
                    weights -= rate * mean
        log_odds = network.forward(test_points)[-1]
        loss = -float(log_odds[np.arange(len(test_labels)), test_labels].mean())
        if not math.isfinite(loss):
            print(f"{epoch:2}/{epochs} \x1b[31mloss {loss}\x1b[0m laozhongyi_nan")
            return
        time.sleep(max(0, began + EPOCH_SECONDS - time.monotonic()))
        accuracy = (log_odds.argmax(1) == test_labels).mean()
        print(f"{epoch:2}/{epochs} loss \x1b[36m{loss:.3f}\x1b[0m laozhongyi_{accuracy:.4f}")


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        train(dict(line.split(" = ", 1) for line in Path(sys.argv[1]).read_text().splitlines()))
