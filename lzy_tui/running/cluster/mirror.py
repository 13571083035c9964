"""A remote trial's likeness in the study's own folder, which is all that the engine and the screens look at."""

import contextlib
import fcntl
import os
import time
from dataclasses import replace
from pathlib import Path

from lzy_tui.running.cluster.desk import Desk
from lzy_tui.running.job import Job
from lzy_tui.running.keeper import BEAT_SECONDS, sign
from lzy_tui.study.attempt import Attempt, Orders
from lzy_tui.study.trial import LIVE, Report, Status

ELSEWHERE = "elsewhere.txt"
"""In a trial's own folder here, if its files are on another host: says where."""


class Mirror:
    """It holds the attempt's lock as a keeper would, until the outcome is written."""

    def __init__(self, job: Job, desk: Desk, lock: int) -> None:
        self.job, self._desk, self._lock = job, desk, lock
        self.report = Report(Status.RUNNING)
        self.folder = ""
        """The attempt's folder on its host."""
        self.told = Orders()
        """The orders that its host has been given."""
        self.lacking: dict[str, Report] = {}
        """How it failed on each host that lacks something."""
        self._unwritten = False
        self._beat_at = time.monotonic() + BEAT_SECONDS

    @classmethod
    def claim(cls, job: Job, desk: Desk) -> Mirror | None:
        """None if the job was started before, or an adopting keeper has given it up. Raises OSError."""
        job.attempt.path.mkdir(parents=True, exist_ok=True)
        lock = os.open(job.attempt.lock, os.O_RDWR | os.O_CREAT, 0o666)
        with contextlib.ExitStack() as stack, contextlib.suppress(BlockingIOError):
            stack.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not (job.attempt.outcome() or os.read(lock, 1)):
                job.attempt.prepare(job.values, job.repeat)
                job.attempt.log.touch()
                sign(lock)
                stack.pop_all()
                return cls(job, desk, lock)
        return None

    @property
    def ended(self) -> bool:
        return self.report.status not in LIVE

    @property
    def closed(self) -> bool:
        return self.ended and not self._unwritten

    def orders(self) -> Orders:
        try:
            return self.job.attempt.orders()
        except FileNotFoundError:  # the study was deleted
            return Orders(end=Status.INTERRUPTED)
        except OSError:
            return self.told

    def locate(self, folder: str) -> None:
        """The config file here shows `{dir}` as the program got it."""
        if folder != self.folder:
            self.folder, job = folder, self.job
            with contextlib.suppress(OSError):
                job.attempt.config.write_bytes(Attempt(Path(folder)).config_text(job.values, job.repeat).encode())

    def point_to(self, host: str) -> None:
        with contextlib.suppress(OSError):
            (self.job.attempt.files / ELSEWHERE).write_text(f"{host}:{Attempt(Path(self.folder)).files}\n")

    def write_log(self, at: int, data: bytes) -> None:
        with contextlib.suppress(OSError), self.job.attempt.log.open("r+b", buffering=0) as log:
            log.truncate(os.pwrite(log.fileno(), data, at) + at)

    def tell(self, report: Report) -> None:
        # The hosts' clocks may differ, and a trial's age is reckoned here.
        self.report, self._unwritten = replace(report, updated=time.time()), True
        self.keep()

    def keep(self) -> None:
        """Called now and then: on a full disk, a report waits here until there is room."""
        with contextlib.suppress(OSError):
            if self._unwritten:
                self.job.attempt.write(self.report)
                self._desk.announce(self.job.number)
                self._unwritten = False
                if self.ended:
                    os.close(self._lock)
            elif not self.ended and time.monotonic() > self._beat_at:
                self._beat_at = time.monotonic() + BEAT_SECONDS
                os.utime(self._lock)
