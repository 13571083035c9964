"""A trial: one run of the program with one configuration."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from lzy_tui.study.curve import Curve


class Status(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    DONE = "done"
    FAILED = "failed"
    TIMEOUT = "timeout"
    KILLED = "killed"
    STOPPED = "stopped"
    DIVERGED = "diverged"
    NO_SCORE = "no-score"
    INTERRUPTED = "interrupted"


LIVE = frozenset({Status.RUNNING, Status.PAUSED})
COUNTING = frozenset({Status.DONE, Status.FAILED, Status.TIMEOUT, Status.KILLED})
"""The statuses under which a score counts."""
BROKEN = frozenset({Status.FAILED, Status.TIMEOUT, Status.DIVERGED, Status.NO_SCORE})
"""The statuses of a trial that went wrong by itself."""


@dataclass(frozen=True)
class Report:
    """What a keeper knows of its trial: progress while the status is live, then the outcome."""

    status: Status
    seconds: float = 0.0
    """Running time, without pauses, as of `updated`."""
    updated: float = 0.0
    last: float | None = None
    high: float | None = None
    low: float | None = None
    curve: Curve = field(default_factory=Curve)
    exit_code: int | None = None
    """Negative for a signal."""
    note: str = ""
    """Why it ended as it did, or what it waits for."""
    host: str = ""
    keeper: int = 0
    """The keeper's process ID on `host`. It is for measuring, never for signals."""
    gpus: str = ""


class Trial(NamedTuple):
    """One attempt at a trial. A tuple, since 20,000 frozen dataclasses take five times as long to make."""

    number: int
    """Counts the study's attempts from 1, in the order of their start."""
    id: str
    attempt: int
    version: str
    names: tuple[str, ...]
    values: tuple[str, ...]
    repeat: int = 0
    contender: str = ""
    reason: str = ""
    """Why it was chosen."""
    started: float = 0.0
    slot: int = 0
    """From 1. A trial that was taken in from a checkpoint has 0."""
    width: int = 1
    probe: bool = False
    """A test of the program with values that have scored before. It is never ranked."""
    excused: bool = False
    """It failed, but not through its values, so the next start runs it again."""
    # The rest is the keeper's newest Report.
    status: Status = Status.RUNNING
    seconds: float = 0.0
    updated: float = 0.0
    last: float | None = None
    high: float | None = None
    low: float | None = None
    curve: Curve = Curve()
    exit_code: int | None = None
    note: str = ""
    host: str = ""
    keeper: int = 0
    gpus: str = ""

    @property
    def short(self) -> str:
        return self.id[:8]

    @property
    def live(self) -> bool:
        return self.status in LIVE

    @property
    def config(self) -> dict[str, str]:
        return dict(zip(self.names, self.values, strict=True))

    def age(self, now: float) -> float:
        """Running time at the wall-clock time `now`."""
        ticking = self.status is Status.RUNNING and self.updated
        return self.seconds + (max(0.0, now - self.updated) if ticking else 0.0)

    def after(self, report: Report) -> Trial:
        return self._replace(**vars(report))


@dataclass(frozen=True)
class Goal:
    """Which of a trial's scores counts, and which scores are better."""

    minimize: bool = False
    take_best: bool = False

    @property
    def sign(self) -> int:
        """A score times this is larger when it is better."""
        return -1 if self.minimize else 1

    def peak(self, trial: Trial) -> float | None:
        return trial.low if self.minimize else trial.high

    def shown(self, trial: Trial) -> float | None:
        """The score to show beside a trial: provisional or partial ones too."""
        if trial.last is None or trial.status is Status.INTERRUPTED:
            return None
        return self.peak(trial) if self.take_best else trial.last

    def score(self, trial: Trial) -> float | None:
        """The score that counts."""
        return self.shown(trial) if trial.status in COUNTING else None


def trial_id(version: str, values: Iterable[tuple[str, str]], repeat: int) -> str:
    lines = [version, str(repeat), *map("=".join, sorted(values))]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
