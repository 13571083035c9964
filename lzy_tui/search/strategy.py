"""The interface that every strategy has.

A strategy is disposable. After a restart, an edit of the scope or a change of the program, the engine makes a new
one from the last `state()`, and tells it every result again, oldest first.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from lzy_tui.study.curve import Curve
from lzy_tui.study.gauge import Gauge
from lzy_tui.study.scope import Point, Scope


@dataclass(frozen=True)
class Problem:
    scope: Scope
    minimize: bool = False
    slots: int = 8
    seed: int = 0
    temperature: float = 1.0
    cooling: float = 0.9
    early_stop: bool = True
    budgeted: bool = False
    """The user has set an end, so a search that can go on does not end for lack of progress."""


class Fate(Enum):
    PENDING = auto()
    """Running, or about to be."""
    DONE = auto()
    """Ran to its end, with a score."""
    CUT = auto()
    """Crashed, diverged, ran out of time or printed no score. A score that it has still counts."""
    KILLED = auto()
    """Ended by the user. A score that it has counts, but says little about the values."""
    STOPPED = auto()
    """Ended early by a strategy. It has no score that counts, and may be proposed again."""


@dataclass(frozen=True, slots=True)
class Result:
    """All that is known of one configuration. Scores are as the user sees them, whatever the direction."""

    point: Point
    fate: Fate
    score: float | None = None
    """The score that counts: None while pending, when stopped, and where there is none."""
    curve: Curve = field(default_factory=Curve)
    seconds: float = 0.0
    """Running time so far, as of the newest score or later."""


@dataclass(frozen=True, slots=True)
class Hint:
    """A finished result that can only guide: another version of the program, or values outside the scope."""

    values: Mapping[str, str]
    """May lack names of the scope, and hold names and values that it does not have."""
    score: float
    same_program: bool


@dataclass(frozen=True, slots=True)
class Proposal:
    point: Point
    """Resolved (`Scope.resolve`), and either never told or last told as `STOPPED`."""
    reason: str
    """Why it was chosen: a short phrase for the screen."""


@dataclass(frozen=True, slots=True)
class Wait:
    """Nothing to run until more results are in."""

    reason: str


@dataclass(frozen=True, slots=True)
class End:
    """Nothing more to run. Trials still pending may change that: the engine asks again when they are in."""

    reason: str


class Strategy(ABC):
    def __init__(self, problem: Problem, state: Mapping[str, Any] | None = None) -> None:
        """`state` is an earlier `state()` of the same kind of strategy, perhaps under another scope."""
        self.problem = problem

    @abstractmethod
    def tell(self, result: Result) -> None:
        """The newest knowledge of a point in the scope, whoever chose it. It replaces what was told of it before.

        Every proposal is told back as `PENDING` before the next `ask`.
        """

    def hint(self, hint: Hint) -> None:  # noqa: B027 (most strategies have no use for hints)
        """Knowledge that does not make any point count as tried."""

    @abstractmethod
    def ask(self) -> Proposal | Wait | End:
        """What to run in a free slot."""

    def hopeless(self, running: Mapping[Point, float]) -> dict[Point, str]:
        """Which of these pending points, given with their running time now, to stop early, and why."""
        return {}

    def state(self) -> dict[str, Any]:
        """What the results alone do not say, as small JSON."""
        return {}

    def gauge(self) -> Gauge | None:
        """None for a strategy that has no temperature."""
        return None

    def heat(self, factor: float) -> None:  # noqa: B027 (nothing to do without a temperature)
        """Multiply the temperature. A search that had ended goes on when it is reheated."""
