"""What the screen knows of its study, kept up to date, and the way to tell the study what to do."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from lzy_tui.engine.control import Control
from lzy_tui.engine.host import Host
from lzy_tui.report.insight import Insight, insight
from lzy_tui.report.logs import Log
from lzy_tui.report.values import ValueTable
from lzy_tui.report.view import StudyView, Update
from lzy_tui.report.vitals import Readings, Vitals, suspicion
from lzy_tui.study.errors import StudyError
from lzy_tui.study.ledger import Arena, Ledger
from lzy_tui.study.trial import Trial
from lzy_tui.ui.chores import Chore, off_loop

_BUSY_SECONDS = 0.25
_BYTES_PER_SECOND = 60_000
"""Logs that flood are redrawn less often, so that they fit a slow link."""
_QUIET_READING_SECONDS = 10
_STIRRED_SECONDS = 2.0
"""For so long after a change the screen looks often, and then only once a second."""


@dataclass(frozen=True)
class Flash:
    text: str
    bad: bool
    until: float


class Session:
    def __init__(self, host: Host, view: StudyView) -> None:
        self.host, self.view, self.paths, self.control = host, view, view.paths, Control(view.paths)
        self.glance = view.glance()
        self.still = asyncio.Lock()
        """Held to change the ledger, and to read it from another thread."""
        self.stamp = 0
        """Grows with every change to what is shown."""
        self.moves = 0
        """Grows with every move of a cursor."""
        self.news = 0
        """Grows when a trial starts, scores or ends."""
        self.results = 0
        """Grows when a trial ends."""
        self.tables: list[ValueTable] = []
        self.arena_at = 0
        self.last_in_slot: dict[int, Trial] = {}
        self.trouble = ""
        self.flash: Flash | None = None
        self.insight = Chore(Insight(), self.still, share=0.02, rest=1)
        self.readings = Chore(Readings(), None, share=0.005, rest=1.5)
        self.show: Callable[[], int] = lambda: 0
        """Brings the screen up to date, and returns about how many bytes that sends."""
        self.spawn: Callable[[Callable[[], Awaitable[None]]], object] = lambda job: None
        """Runs a job on the event loop, for no longer than the screen lives."""
        self._vitals, self._poked = Vitals(view.paths), asyncio.Event()
        self._log_sizes: dict[int, int] = {}
        self._stirred_until = 0.0
        self._ordering, self._reading = asyncio.Lock(), asyncio.Lock()

    @property
    def ledger(self) -> Ledger:
        return self.view.ledger

    @property
    def arena(self) -> Arena:
        """The program and scope that the score table, the plots and the editor are about."""
        return self.ledger.arenas[self.arena_at % len(self.ledger.arenas)]

    @property
    def table(self) -> ValueTable | None:
        return self.tables[self.arena_at % len(self.tables)] if self.tables else None

    @property
    def importance(self) -> dict[str, float]:
        return self.insight.result.importance.get(self.arena.contenders[0].name, {})

    def worry(self, trial: Trial, now: float) -> str:
        quiet, usual = self.readings.result.quiet, self.insight.result.usual_seconds
        return suspicion(trial, now, quiet.get(trial.number, 0), usual.get(trial.contender))

    def log_of(self, trial: Trial) -> tuple[Log, int]:
        """With its size. While a log that is looked at grows, the screen is redrawn often."""
        size = (log := Log(self.paths.attempt(trial).log)).size()
        if trial.live and self._log_sizes.get(trial.slot) != size:
            self._log_sizes[trial.slot] = size
            self._stir()
        return log, size

    def _stir(self) -> None:
        self._stirred_until = time.monotonic() + _STIRRED_SECONDS

    def changed(self) -> None:
        self.stamp += 1
        self.show()

    def say(self, text: str, bad: bool = False) -> None:
        if text:
            self.flash = Flash(text, bad, time.monotonic() + 3 + len(text) / (10 if bad else 25))
            self.changed()

    def order(self, command: Callable[[], str], then: Callable[[], object] = lambda: None) -> None:
        """Carry out a command that blocks, after those before it. Show what it did, and its answer or its refusal."""

        async def run() -> None:
            async with self._ordering:
                try:
                    said, refused = await off_loop(command), False
                except (StudyError, OSError) as error:
                    said, refused = str(error), True
            await self._read()  # so that the next key acts on the study as this one left it
            self.say(said, refused)
            self._poked.set()
            then()

        self.spawn(run)

    def keep_up[T](self, chore: Chore[T], choice: object, stamp: object, work: Callable[[], T]) -> T:
        """The chore's last result. If that is out of date, the screen is shown again when there is a newer one."""

        async def run() -> None:
            await chore.do(work)
            self.changed()

        if chore.due(choice, stamp):
            self.spawn(run)
        return chore.result

    async def follow(self) -> None:
        """For as long as the screen lives."""
        reading = asyncio.ensure_future(self._read())
        try:
            while True:
                await asyncio.wait([reading], timeout=_BUSY_SECONDS)  # logs and clocks go on while the store is busy
                self._look_after()
                sent = self.show()
                pause = _BUSY_SECONDS if time.monotonic() < self._stirred_until else 1 - time.time() % 1
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._poked.wait(), max(pause, min(1, sent / _BYTES_PER_SECOND)))
                    self._poked.clear()
                    self._stir()
                if reading.done():
                    reading.result()
                    reading = asyncio.ensure_future(self._read())
        finally:
            reading.cancel()

    def _look_after(self) -> None:
        if self.flash and time.monotonic() > self.flash.until:
            self.flash, self.stamp = None, self.stamp + 1
        live, gpus = list(self.ledger.live.values()), bool(self.view.state.gpus)
        self.keep_up(self.insight, None, self.results, lambda: insight(self.ledger))
        period = 1 if time.monotonic() < self._stirred_until else _QUIET_READING_SECONDS
        if self.readings.due(None, bool(live or gpus) and time.time() // period):
            self.spawn(lambda: self.readings.do(lambda: self._vitals.read(live, gpus)))

    async def _read(self) -> None:
        async with self._reading:
            try:
                fetched, trouble = await off_loop(self.view.fetch), ""
            except (StudyError, OSError) as error:
                trouble = f"What is shown may be out of date. {error}"
            else:
                async with self.still:
                    await self._take(self.view.apply(*fetched))
        self.stamp += trouble != self.trouble
        self.trouble = trouble

    async def _take(self, update: Update) -> None:
        ended = [trial for trial in update.trials if not trial.live]
        self.last_in_slot.update((trial.slot, trial) for trial in ended)
        self.results += bool(ended or update.rebuilt)
        self.news += bool(update.trials or update.rebuilt)
        if update.trials or update.state:
            self.glance, self.stamp = self.view.glance(), self.stamp + 1
            self._stir()
        if update.rebuilt or not self.tables:
            self.tables = await off_loop(lambda: [ValueTable(arena) for arena in self.ledger.arenas])
            self.stamp += 1
        elif update.entries:
            for table in self.tables:
                table.update(update.entries)
