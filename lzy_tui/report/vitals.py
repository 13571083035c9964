"""What running trials use of the machine, and which of them may be stuck."""

import contextlib
import time
from dataclasses import dataclass, field

from lzy_tui.report.words import time_text
from lzy_tui.running.gpus import Gpu, visible_gpus
from lzy_tui.running.usage import Meter, Usage
from lzy_tui.study.lock import HOST
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.trial import Status, Trial

QUIET_SECONDS = 120.0
_IDLE_CORES = 0.01
_SLOW_FACTOR = 5
_SLOW_SECONDS = 30.0


@dataclass(frozen=True)
class Readings:
    usage: dict[int, Usage] = field(default_factory=dict)
    """By trial number, for the trials on this machine."""
    quiet: dict[int, float] = field(default_factory=dict)
    """For how long each of those has neither printed nor been seen to use the CPU."""
    gpus: dict[str, Gpu] = field(default_factory=dict)


class Vitals:
    def __init__(self, paths: StudyPaths) -> None:
        self._paths, self._meter = paths, Meter()
        self._worked: dict[int, float] = {}
        """When each trial was last seen to use the CPU, or to be frozen."""

    def read(self, live: list[Trial], gpus: bool) -> Readings:
        ours = {trial.keeper: trial for trial in live if trial.host == HOST and trial.keeper}
        measured = self._meter.measure(ours) if ours else {}
        now, worked, quiet = time.time(), {}, {}
        for keeper, usage in measured.items():
            trial, printed = ours[keeper], now
            idle = trial.status is Status.RUNNING and (usage.cores or 0) < _IDLE_CORES
            worked[trial.number] = self._worked.get(trial.number, trial.started) if idle else now
            with contextlib.suppress(OSError):
                printed = self._paths.attempt(trial).log.stat().st_mtime
            if usage.cores is not None:
                quiet[trial.number] = now - max(printed, worked[trial.number])
        self._worked = worked
        return Readings(
            {ours[keeper].number: usage for keeper, usage in measured.items()},
            quiet,
            {name: gpu for gpu in (visible_gpus() if gpus else ()) for name in (gpu.name, gpu.uuid)},
        )


def suspicion(trial: Trial, now: float, quiet: float, usual_seconds: float | None) -> str:
    """Why a trial may be stuck. Empty if nothing says so."""
    if trial.status is not Status.RUNNING:
        return ""
    if quiet >= QUIET_SECONDS:
        return f"silent for {time_text(quiet)}, using no CPU"
    if usual_seconds is not None and trial.age(now) > max(_SLOW_SECONDS, _SLOW_FACTOR * usual_seconds):
        return f"its peers take {time_text(usual_seconds)}"
    return ""
