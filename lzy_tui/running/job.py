"""What a runner is given, and what it must do."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from lzy_tui.study.attempt import Attempt, Orders
from lzy_tui.study.trial import Report
lazy from lzy_tui.study.settings import Settings  # the first trial waits for what a keeper imports


@dataclass(frozen=True)
class Job:
    """All that a keeper needs to run one attempt, on any host."""

    number: int
    folder: str
    """The attempt's folder."""
    study: str
    """The study's folder, which names it to other studies."""
    trial: str
    command: str
    """With its placeholders, which the keeper fills in."""
    values: dict[str, str]
    directory: str
    environment: dict[str, str | None] = field(default_factory=dict)
    """Changes to the keeper's own environment. None removes a variable."""
    repeat: int = 0
    slot: int = 1
    width: int = 1
    """How many slots it takes: its share of the cores and the GPUs grows with that."""
    slots: int = 1
    """How many slots share the host's cores."""
    pattern: str | None = None
    limit: float | None = None
    log_bytes: int = 64_000_000
    gpus: dict[str, str] | None = None
    """The devices to lease from, name to identity. The runner fills it in. None leaves CUDA_VISIBLE_DEVICES alone."""
    trials_per_gpu: int = 1
    tethered: bool = False
    """End it as interrupted when its runner has gone: a lost worker's trial runs again elsewhere."""
    adopt: bool = False
    """It was sent before, so it is never started: follow it if it still runs, else report how it ended."""

    @cached_property
    def attempt(self) -> Attempt:
        return Attempt(Path(self.folder))


@dataclass(frozen=True)
class Capacity:
    slots: int
    """As many as the user asked for, or the default for these machines."""
    usable: int
    reason: str = ""
    """Why fewer are usable."""
    gpus: tuple[str, ...] = ()
    """This machine's devices that the study may use, drained ones too."""


class Runner(Protocol):
    """Runs jobs under keepers. No call waits for a program or a network. Only `wake` may come from other threads."""

    def capacity(self, settings: Settings, drained: tuple[str, ...]) -> Capacity:
        """Asked at every tick, and before any `send`. Raises StudyError if nothing can ever run."""

    def send(self, job: Job) -> None:
        """Start or adopt a job. Exactly one final report will come for it: `interrupted` if its keeper is lost."""

    def order(self, number: int, orders: Orders) -> None:
        """Pass orders to the keeper of a job that was sent. Raises OSError if that must be tried again."""

    def wait(self, seconds: float) -> list[tuple[int, Report]]:
        """Reports by job number, as soon as there are any, or `wake` is called, or the time is up."""

    def wake(self) -> None: ...

    def close(self, release: bool) -> None:
        """Let go of the jobs, which run on for the next engine to adopt. With `release`, give up the machines too."""
