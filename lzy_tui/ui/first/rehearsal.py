"""Trying one trial before there is a study, in a folder that is thrown away."""

import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from lzy_tui.report.logs import Log
from lzy_tui.running.job import Job
from lzy_tui.running.local import LocalRunner
from lzy_tui.study.attempt import Orders
from lzy_tui.study.plan import Plan
from lzy_tui.study.trial import LIVE, Report, Status

_LONGEST_SECONDS = 1800.0
"""Nothing would end a trial whose screen was hung up."""
_LINES = 40


def rehearse(plan: Plan, cancelled: threading.Event, tell: Callable[[Report, list[bytes]], None]) -> None:
    """Runs each parameter's first value, and tells how it goes until it has ended. Raises StudyError."""
    contender, settings = next(iter(plan.contenders.values())), plan.settings
    with tempfile.TemporaryDirectory(prefix="lzy-try-", ignore_cleanup_errors=True) as folder:
        job = Job(
            1,
            f"{folder}/trial",
            folder,
            "first",
            contender.command,
            {parameter.name: parameter.values[0] for parameter in contender.scope.parameters},
            plan.directory,
            plan.environment,
            pattern=settings.score,
            limit=settings.limit_seconds or _LONGEST_SECONDS,
            trials_per_gpu=settings.trials_per_gpu,
        )
        runner, log, report = LocalRunner(Path(folder)), Log(job.attempt.log), Report(Status.RUNNING)
        try:
            if not (capacity := runner.capacity(settings, ())).usable:
                return tell(Report(Status.INTERRUPTED, note=capacity.reason), [])
            runner.send(job)
            while report.status in LIVE:
                if cancelled.is_set():
                    runner.order(job.number, Orders(end=Status.KILLED))
                for _, news in runner.wait(0.2):
                    report = news
                tell(report, [text for _, text in log.before(log.size(), _LINES)])
        finally:
            runner.close(release=True)
