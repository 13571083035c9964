"""The hub: a process that runs a study's cluster, detached, so that it and its trials outlive any engine."""

import asyncio
import contextlib
import logging
import os
import resource
import signal
import sys
import time
import traceback
from dataclasses import replace
from pathlib import Path

from lzy_tui.running.cluster import network
from lzy_tui.running.cluster.desk import ASK_SECONDS, POLL_SECONDS, Demand, Desk, Supply
from lzy_tui.running.cluster.dispatcher import Dispatcher
from lzy_tui.running.cluster.layout import layout_of
from lzy_tui.running.cluster.messages import Charter
from lzy_tui.running.cluster.roster import Roster
from lzy_tui.running.cluster.site import open_site
from lzy_tui.study import checks, records
from lzy_tui.study.errors import StudyError
from lzy_tui.study.lock import StudyLock
from lzy_tui.study.settings import MAX_SLOTS

_REVIEW_SECONDS = 0.15
_BEAT_SECONDS = 2.0
_RECONNECT_SECONDS = 3.0


class Hub:
    def __init__(self, desk: Desk, lock: StudyLock, demand: Demand) -> None:
        self._desk, self._lock, self._demand = desk, lock, demand
        self._layout = layout_of(demand.settings)
        self._dispatcher = Dispatcher(desk, self._layout, demand.settings)
        self._roster: Roster | None = None
        self._without_roster = Supply(reason="starting the cluster")
        self._told: Supply | None = None
        self._needed_at = self._beat_at = time.monotonic()
        self._outdated = self._leaving = False

    async def run(self) -> None:
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self._leave)
        hosting, review_at = asyncio.create_task(self._host()), 0.0
        try:
            while not (self._leaving or hosting.done()):
                if time.monotonic() >= review_at:
                    review_at = time.monotonic() + _REVIEW_SECONDS
                    self._review()
                self._dispatcher.take_jobs()
                await asyncio.sleep(POLL_SECONDS)
        finally:
            self._tell(Supply(reason="the cluster is being released"))
            hosting.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await hosting

    def _leave(self) -> None:
        self._leaving = True

    async def _host(self) -> None:
        await asyncio.to_thread(self._desk.cancel_queued)  # those of a hub that was killed
        self._desk.mark(self._lock.run)
        charter, reached = Charter(self._desk.identity(), str(self._desk.study), self._lock.run), False
        while True:
            try:
                async with contextlib.AsyncExitStack() as stack:
                    site = await open_site(self._desk, self._layout, stack)
                    self._roster, reached = Roster(site, self._layout, self._dispatcher, charter), True
                    stack.push_async_callback(self._roster.close)
                    try:
                        await self._roster.follow()
                    finally:
                        self._roster, self._without_roster = None, Supply(reason="the scheduler was lost")
            except StudyError as error:
                # A scheduler that has been there may come back.
                self._without_roster = Supply(reason=error.problem, hopeless="" if reached else error.fix)
            await asyncio.sleep(_RECONNECT_SECONDS)

    def _review(self) -> None:
        now, demand = time.monotonic(), self._desk.get(Demand) or self._demand
        if demand.settings != self._demand.settings:
            self._outdated = layout_of(demand.settings) != self._layout
        if demand != self._demand or not self._dispatcher.idle:
            self._demand, self._needed_at = demand, now
        unneeded = now - self._needed_at > ASK_SECONDS + checks.span_seconds(self._layout.release_after)
        if not self._desk.has(Demand) or unneeded or (self._outdated and self._dispatcher.idle):
            self._leave()
            return
        self._dispatcher.review(demand.settings)
        self._tell(self._roster.review(demand.settings) if self._roster else self._without_roster)
        if now >= self._beat_at:
            self._beat_at = now + _BEAT_SECONDS
            self._lock.beat()

    def _tell(self, supply: Supply) -> None:
        if supply != self._told:
            with contextlib.suppress(OSError):
                self._desk.put(replace(supply, run=self._lock.run, layout=records.dumps(self._layout)))
                self._told = supply


def _allow_a_lock_for_each_slot() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < (wanted := 8 * MAX_SLOTS):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))


def main() -> None:
    desk = Desk(Path(sys.argv[1]))
    lock = StudyLock(desk)
    if not (demand := desk.get(Demand)) or not lock.acquire():
        return
    _allow_a_lock_for_each_slot()
    network.configure(desk.folder, logging.FileHandler(desk.logs / "dask.log", delay=True))
    code = 0
    try:
        asyncio.new_event_loop().run_until_complete(Hub(desk, lock, demand).run())
    except Exception:
        traceback.print_exc()
        code = 1
    lock.release()
    os._exit(code)  # as in the worker


if __name__ == "__main__":
    main()
