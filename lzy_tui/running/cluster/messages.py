"""What the hub and a station tell each other. Dask carries it as JSON, so their Pythons need not match."""

from dataclasses import dataclass

from lzy_tui.running.job import Capacity, Job
from lzy_tui.study.attempt import Orders
from lzy_tui.study.trial import Report

SILENCE_SECONDS = 300.0
"""A station that has not heard from its hub for this long ends its trials, and a hub gives them up soon after."""


@dataclass(frozen=True)
class Charter:
    """Opens a station."""

    identity: str
    study: str
    run: str
    """The hub's, for `Desk.is_marked`."""
    working_dir: str | None = None
    trial_dir: str | None = None
    own_environment: bool = False


@dataclass(frozen=True)
class Terms:
    """The settings for one host. Without `slots`, it takes as many as it would for a local study."""

    slots: int | None = None
    gpus: str = "none"
    trials_per_gpu: int = 1


@dataclass(frozen=True)
class Order:
    number: int
    orders: Orders


@dataclass(frozen=True)
class Instructions:
    terms: Terms
    jobs: tuple[Job, ...] = ()
    orders: tuple[Order, ...] = ()
    lost: tuple[str, ...] = ()
    """The folders on this host of trials whose worker was lost, to clear away."""


@dataclass(frozen=True)
class Update:
    number: int
    folder: str
    """The attempt's folder on that host."""
    report: Report | None = None
    absent: tuple[str, ...] = ()
    """With a failure: the paths that it complains of and that the host does not have."""
    kept: bool = False
    """With an outcome: the trial's own files stay on that host."""


@dataclass(frozen=True)
class News:
    capacity: Capacity | None
    refusal: str
    """Why the host can never run a trial under these terms."""
    updates: tuple[Update, ...]


type Chunk = tuple[int, int, bytes]
"""A job's number, an offset, and what its log holds from there on. Whatever was there before is void."""
