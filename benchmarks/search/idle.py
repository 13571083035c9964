"""Parameters that do nothing, added to a table's scope."""

import random


def with_idle(scope: dict[str, list[str]], count: int, seed: int) -> dict[str, list[str]]:
    """Each has 2 to 7 values of its own: numbers for three in four, words for the others."""
    draws, wider = random.Random(seed), dict(scope)
    for number in range(count):
        steps, numeric = range(1, draws.randint(2, 7) + 1), draws.random() < 0.75
        wider[f"idle{number}"] = [str(step * (101 + number)) if numeric else f"{'x' * step}{number}" for step in steps]
    return wider
