"""Which parameters matter: each one's share of the differences in rank that an additive model explains."""

from itertools import islice

import numpy as np

from lzy_tui.study.ledger import Arena, Ledger
from lzy_tui.study.trial import Status

ENOUGH = 6
"""With fewer ended configurations than this, nothing is said."""
_SAMPLE = 2000
_PASSES = 8


def importance(ledger: Ledger, arena: Arena) -> dict[str, float]:
    """Shares that add up to 1, in file order; empty if the results do not say.

    Ranks make it blind to scale and outliers, and fitting all parameters together keeps one from taking the credit of
    another that a search happened to pair it with. A stopped trial ranks by its partial score, and a crash last.
    """
    scope, goal, ended = arena.scope, ledger.goal, []
    for entry in islice(arena.entries.values(), 0, None, 1 + len(arena.entries) // _SAMPLE):
        if not entry.trial.live and entry.trial.status not in (Status.INTERRUPTED, Status.KILLED):
            score = goal.shown(entry.trial) if entry.score is None else entry.score
            ended.append((entry.point, -np.inf if score is None else goal.sign * score))
    if len(ended) < ENOUGH:
        return {}
    worth = np.array([score for _, score in ended])
    order = np.sort(worth)
    ranks = np.searchsorted(order, worth) + np.searchsorted(order, worth, side="right")
    residual = ranks - ranks.mean()
    columns = dict(zip(scope.names, zip(*(point for point, _ in ended), strict=True), strict=True))
    levels, searched = {}, {}
    for parameter in scope.tuned:
        name, axis = parameter.name, scope.axis[parameter.name]
        levels[name] = _levels(np.array(list(map(parameter.index.__getitem__, columns[name]))), parameter.numbers)
        active = [scope.active(point, axis) for point, _ in ended] if parameter.condition else [True] * len(ended)
        searched[name] = np.array(active, dtype=float)
    effects = {name: np.zeros(len(ended)) for name in levels}
    for _ in range(_PASSES):
        for name, level in levels.items():
            residual, weight = residual + effects[name], searched[name]
            centred = weight * (residual - weight @ residual / max(1.0, weight.sum()))
            # The extra trial at each level shrinks what was seen only once or twice.
            effects[name] = weight * (np.bincount(level, centred) / (np.bincount(level, weight) + 1))[level]
            residual = residual - effects[name]
    # Less what a parameter with that many levels would explain of pure noise.
    noise = residual.var() / len(ended)
    shares = {n: max(0.0, effects[n].var() - noise * (len(np.unique(level)) - 1)) for n, level in levels.items()}
    total = sum(shares.values())
    return {name: float(share / total) for name, share in shares.items()} if total > 0 else {}


def _levels(indexes: np.ndarray, numbers: tuple[float, ...] | None) -> np.ndarray:
    """Many numbers are pooled into eight ranges, so that each level is seen more than once."""
    if not numbers or len(numbers) <= 8:
        return indexes
    pooled: np.ndarray = np.argsort(np.argsort(numbers))[indexes] * 8 // len(numbers)
    return pooled
