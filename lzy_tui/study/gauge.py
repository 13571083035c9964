"""What an annealing strategy shows of itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Gauge:
    temperature: float
    first: float
    """The temperature that it started at."""
    floor: float
    """The temperature that it cannot fall below."""
    history: tuple[float, ...] = ()
    """The cooling so far, oldest first: at most 60 temperatures."""
    move: str = ""
    """The last move that was taken or refused, such as `lr 0.1 → 0.01 (+0.023)`."""
    taken: bool = False
    stage: str = ""
    """Where the search stands, such as `sweep 3, step lr`."""
    current: tuple[tuple[str, str], ...] = ()
    """The point that the search stands at, as (name, value) pairs."""
