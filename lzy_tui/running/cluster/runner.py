"""The runner for a cluster. It only leaves word at the desk: the hub does the rest, and outlives it."""

import contextlib
import subprocess
import time
from dataclasses import replace
from pathlib import Path

from lzy_tui.running.cluster.desk import ASK_SECONDS, POLL_SECONDS, Demand, Desk, Supply
from lzy_tui.running.cluster.layout import layout_of
from lzy_tui.running.detached import ERROR_LOG, detach
from lzy_tui.running.job import Capacity, Job
from lzy_tui.running.local import LocalRunner
from lzy_tui.study import records
from lzy_tui.study.attempt import Orders
from lzy_tui.study.errors import StudyError
from lzy_tui.study.lock import Heartbeat, StudyLock
from lzy_tui.study.settings import Settings
from lzy_tui.study.trial import LIVE, Report

_LOOK_SECONDS = 0.1
_RELEASE_SECONDS = 20.0
_CRASHES = 3


class ClusterRunner:
    """The hub holds each attempt's lock and writes its reports as a keeper does. So a job that an earlier engine
    sent, or whose hub has died, is adopted just as a local one is."""

    def __init__(self, study: Path) -> None:
        self._desk, self._adopter = Desk(study), LocalRunner(study)
        self._lock = StudyLock(self._desk)
        self._hub: Heartbeat | None = None
        self._supply = Supply()
        self._child: subprocess.Popen[bytes] | None = None
        self._asked: Settings | None = None
        self._layout = ""
        self._jobs: dict[int, Job] = {}
        self._unposted: list[Job] = []
        self._look_at = self._ask_at = 0.0
        self._crashes = 0
        self._woken = False

    def capacity(self, settings: Settings, drained: tuple[str, ...]) -> Capacity:
        self._look()
        try:
            self._ask(settings)
            if not self._hub:
                self._start_hub()
        except OSError as error:
            return Capacity(settings.slots or 1, 0, f"{self._desk.folder} cannot be written ({error.strerror})")
        supply = self._supply
        if not self._hub or supply.run != self._hub.run or not supply.run:
            return Capacity(settings.slots or 1, 0, "starting the cluster")
        self._crashes = 0
        if self._hub.stalled:
            silent = f"the cluster's scheduler (process {self._hub.pid} on {self._hub.host}) does not answer"
            return Capacity(settings.slots or supply.slots or 1, 0, silent)
        if supply.layout != self._layout:
            return Capacity(settings.slots or 1, 0, "the cluster of the earlier settings finishes its trials")
        if supply.hopeless:
            raise StudyError(f"--cluster {settings.cluster}", supply.reason, supply.hopeless)
        slots = settings.slots or supply.slots or 1
        return Capacity(slots, min(slots, supply.usable), supply.reason)

    def send(self, job: Job) -> None:
        if job.adopt:
            self._adopter.send(job)
        else:
            self._jobs[job.number] = job
            self._unposted.append(job)
            self._post()

    def order(self, number: int, orders: Orders) -> None:
        if job := self._jobs.get(number):
            job.attempt.order(orders)
        else:
            self._adopter.order(number, orders)

    def wait(self, seconds: float) -> list[tuple[int, Report]]:
        deadline = time.monotonic() + seconds
        self._post()
        while True:
            left = max(0.0, deadline - time.monotonic())
            reports = self._adopter.wait(min(left, POLL_SECONDS) if self._jobs else left)
            if self._jobs:
                reports += self._read_news()
                self._look()
            if reports or self._woken or time.monotonic() >= deadline:
                self._woken = False
                return reports

    def wake(self) -> None:
        self._woken = True
        self._adopter.wake()

    def close(self, release: bool) -> None:
        self._adopter.close(release)
        if not release:
            return
        self._desk.withdraw(Demand)
        deadline = time.monotonic() + _RELEASE_SECONDS
        while self._lock.holder() or (self._child and self._child.poll() is None):
            if time.monotonic() > deadline:
                return
            time.sleep(POLL_SECONDS)
        self._desk.cancel_queued()

    def _ask(self, settings: Settings) -> None:
        if settings != self._asked:
            self._desk.create()
            self._layout = self._layout or records.dumps(layout_of(settings))
        elif time.monotonic() < self._ask_at:
            return
        self._desk.put(Demand(settings, time.time()))
        self._asked, self._ask_at = settings, time.monotonic() + ASK_SECONDS

    def _start_hub(self) -> None:
        errors = self._desk.study / ERROR_LOG
        if self._child:
            if (code := self._child.poll()) is None:
                return
            self._child, self._crashes = None, self._crashes + bool(code)
        if self._crashes >= _CRASHES:
            raise StudyError(str(errors), "the cluster's scheduler keeps dying", "read that file")
        self._child = detach(
            "lzy_tui.running.cluster.hub", str(self._desk.study), stdin=subprocess.DEVNULL, errors=errors
        )

    def _look(self) -> None:
        if time.monotonic() < self._look_at:
            return
        self._look_at = time.monotonic() + _LOOK_SECONDS
        before, self._hub = self._hub, self._lock.holder()
        self._supply = self._desk.get(Supply) or Supply()
        if not (before and self._hub and before.run == self._hub.run):
            for job in self._jobs.values():
                self._adopter.send(replace(job, adopt=True))
            self._jobs, self._unposted = {}, []

    def _post(self) -> None:
        with contextlib.suppress(OSError):  # a full disk: `wait` tries again
            while self._unposted:
                self._desk.post(self._unposted[0])
                del self._unposted[0]

    def _read_news(self) -> list[tuple[int, Report]]:
        reports = []
        for number in self._desk.take_news():
            if (job := self._jobs.get(number)) and (report := job.attempt.outcome() or job.attempt.progress()):
                reports.append((number, report))
                if report.status not in LIVE:
                    del self._jobs[number]
        return reports
