"""The record of a search's cooling, for the gauge."""

from collections.abc import Sequence

KEPT = 60
HOTTEST = 1e9


def with_reading(history: Sequence[float], temperature: float) -> tuple[float, ...]:
    """When the record is full, its older half is thinned, so that it still starts at the start."""
    if len(history) >= KEPT:
        history = [*history[: KEPT // 2 : 2], *history[KEPT // 2 :]]
    return (*history, float(f"{temperature:.4g}"))


def heated(temperature: float, factor: float, floor: float) -> float:
    return min(max(temperature * factor, floor), HOTTEST)
