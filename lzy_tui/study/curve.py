"""The scores that a trial printed, packed so that 20,000 trials stay small."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

type Reading = tuple[float, float, float]
"""Which score it was (from 1), the trial's running time when it came, and the score."""

KEEP_ALL = 200
"""Every score up to this one is kept. Later ones thin out, at the same steps in every trial, but for the newest."""


@dataclass(frozen=True, slots=True)
class Curve:
    """Finite scores only. `packed` holds the readings as doubles: `numpy.frombuffer(packed).reshape(-1, 3)`."""

    packed: bytes = b""

    @classmethod
    def of(cls, readings: Iterable[Sequence[float]]) -> Curve:
        return cls(array("d", [*reading for reading in readings]).tobytes())

    def __len__(self) -> int:
        return len(self.packed) // 24

    def _column(self, column: int) -> list[float]:
        return array("d", self.packed)[column::3].tolist()

    @property
    def steps(self) -> list[float]:
        return self._column(0)

    @property
    def seconds(self) -> list[float]:
        return self._column(1)

    @property
    def scores(self) -> list[float]:
        return self._column(2)
