"""Where a study stands: what the engine publishes for readers, and needs again after a restart."""

from dataclasses import dataclass, field
from enum import StrEnum

from lzy_tui.study.gauge import Gauge


class Phase(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    """No new trials start."""
    FROZEN = "frozen"
    """Paused, and the running trials are frozen too."""
    HOLDING = "holding"
    """The program or the disk is in trouble. The engine tries again by itself."""
    ENDED = "ended"
    STOPPED = "stopped"
    HALTED = "halted"
    """It could not go on, and no engine is trying."""


OVER = frozenset({Phase.ENDED, Phase.STOPPED, Phase.HALTED})


@dataclass(frozen=True)
class Standing:
    """A contender, as the engine sees it."""

    weight: float = 1.0
    probability: float = 1.0
    """Its chance of the next free slot."""
    out: str = ""
    """Why it gets no more slots, if so."""
    gauge: Gauge | None = None


@dataclass(frozen=True)
class Headline:
    """What `status` and `best` say, kept ready so that they need not read every trial."""

    counts: dict[str, int] = field(default_factory=dict)
    """Current trials, by status."""
    best: int | None = None
    """The number of the best configuration's trial."""
    score: float | None = None
    runs: int = 0
    """How many runs the score is the mean of."""


@dataclass(frozen=True)
class State:
    phase: Phase = Phase.STOPPED
    reason: str = ""
    """Why the study is over or holding; otherwise why a slot is empty, if one is."""
    slots: int = 0
    usable: int = 0
    """Fewer than `slots` while cooperating, or short of GPUs or workers."""
    elapsed: float = 0.0
    """Running time of the whole study, as of `updated`."""
    updated: float = 0.0
    notices: dict[str, str] = field(default_factory=dict)
    """Standing messages by topic (`scope`, `version`, `earlier`, `command`, `settings`). Each goes with its cause."""
    standings: dict[str, Standing] = field(default_factory=dict)
    headline: Headline = Headline()
    gpus: tuple[str, ...] = ()
    """The GPUs of this machine that the study may use, drained ones too."""
    drained: tuple[str, ...] = ()
    queued: int = 0

    def elapsed_at(self, now: float) -> float:
        return self.elapsed + (max(0.0, now - self.updated) if self.phase is Phase.RUNNING else 0.0)
