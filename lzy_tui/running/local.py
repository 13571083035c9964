"""The runner for this machine."""

import contextlib
import selectors
import socket
from dataclasses import replace
from pathlib import Path

from lzy_tui.running.job import Capacity, Job
from lzy_tui.running.keepers import Keepers
from lzy_tui.running.leases import GpuPool, Offer
from lzy_tui.running.link import Link
from lzy_tui.running.machine import usable_cores
from lzy_tui.study import records
from lzy_tui.study.attempt import Orders
from lzy_tui.study.errors import StudyError
from lzy_tui.study.settings import Settings
from lzy_tui.study.trial import LIVE, Report

DEFAULT_SLOTS = 8


class LocalRunner:
    """Keepers are kept for the next job, so a trial costs one `sh` and no fork of Python."""

    def __init__(self, study: Path, keepers: Keepers | None = None) -> None:
        self._keepers, self._pool = keepers or Keepers(study), GpuPool(str(study))
        self._offer: Offer | None = None
        self._idle: list[Link] = []
        self._jobs: dict[Link, Job] = {}
        self._deaths = 0
        self._selector = selectors.DefaultSelector()
        self._alarm, self._bell = socket.socketpair()
        self._bell.setblocking(False)
        self._selector.register(self._alarm, selectors.EVENT_READ)

    def capacity(self, settings: Settings, drained: tuple[str, ...]) -> Capacity:
        self._offer = offer = self._pool.offer(settings.gpus, drained)
        if offer is None or settings.gpus == "none":
            slots = settings.slots or min(DEFAULT_SLOTS, usable_cores())
            return Capacity(slots, slots)
        seats = len(offer.free) * settings.trials_per_gpu
        slots = settings.slots or min(DEFAULT_SLOTS, max(1, len(offer.ours) * settings.trials_per_gpu))
        reason = offer.reason or "each GPU has its trial (--trials-per-gpu shares them, --gpus none needs none)"
        return Capacity(slots, min(slots, seats), reason, tuple(gpu.name for gpu in offer.ours))

    def send(self, job: Job) -> None:
        keeper = self._idle.pop() if self._idle else self._hatch()
        self._jobs[keeper] = job = replace(job, gpus=self._offer.free) if self._offer else job
        keeper.send(records.dumps(job))

    def order(self, number: int, orders: Orders) -> None:
        for keeper, job in self._jobs.items():
            if job.number == number:
                job.attempt.order(orders)
                keeper.offer("")  # it would see the order at its next poll anyway

    def wait(self, seconds: float) -> list[tuple[int, Report]]:
        reports = []
        for key, _ in self._selector.select(seconds):
            if not (keeper := key.data):
                self._alarm.recv(4096)
                continue
            for line in keeper.receive():
                report, self._deaths = records.loads(Report, line), 0
                reports.append((self._jobs[keeper].number, report))
                if report.status not in LIVE:
                    del self._jobs[keeper]
                    self._idle.append(keeper)
            if not keeper.open:
                self._replace(keeper)
        return reports

    def wake(self) -> None:
        with contextlib.suppress(OSError):
            self._bell.send(b"!")

    def close(self, release: bool) -> None:
        for key in self._selector.get_map().values():
            if key.data:
                key.data.channel.close()
        self._selector.close()
        self._alarm.close()
        self._bell.close()
        self._keepers.close()

    def _replace(self, keeper: Link) -> None:
        """A new keeper adopts the job of a dead one: it clears away the processes, and says how the job ended."""
        self._selector.unregister(keeper.channel)
        keeper.channel.close()
        if keeper in self._idle:
            self._idle.remove(keeper)
            return
        self._deaths += 1
        if self._deaths > 20 + 4 * len(self._jobs):
            raise StudyError(str(self._keepers.errors), "the processes that run trials keep dying", "read that file")
        self.send(replace(self._jobs.pop(keeper), adopt=True))

    def _hatch(self) -> Link:
        keeper = self._keepers.hatch()
        self._selector.register(keeper.channel, selectors.EVENT_READ, keeper)
        return keeper
