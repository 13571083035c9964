"""The trials in the slots: starting them, ordering their keepers, and taking in what those report."""

import contextlib
import itertools
import time
from collections import defaultdict
from dataclasses import replace

from lzy_tui.engine.agenda import Wish
from lzy_tui.engine.books import Books
from lzy_tui.running.job import Job, Runner
from lzy_tui.running.verdict import CANNOT_RUN
from lzy_tui.study.attempt import Orders
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.trial import Report, Status, Trial, trial_id

LOSSES = 2
"""A trial that is lost this often in one run of the engine waits for the next run: it may be what kills its host."""


class Slots:
    def __init__(self, paths: StudyPaths, books: Books, runner: Runner) -> None:
        self._paths, self._books, self._runner = paths, books, runner
        self._unsent: list[Job] = []
        self._orders: list[tuple[int, Orders]] = []
        self._ending: dict[int, str] = {}
        self._losses: defaultdict[str, float] = defaultdict(float)

    @property
    def occupied(self) -> int:
        return sum(trial.width for trial in self._books.ledger.live.values())

    @property
    def starting(self) -> bool:
        """Some trials wait for the commit that records them."""
        return bool(self._unsent)

    def adopt(self) -> None:
        for trial in self._books.ledger.live.values():
            self._runner.send(replace(self._job(trial, "", 1), adopt=True))

    def start(self, wish: Wish, version: str, width: int, slots: int) -> Trial:
        """The trial for a wish. Its keeper gets it at the first `dispatch` after it is in the store."""
        ledger = self._books.ledger
        contender, taken = ledger.plan.contenders[wish.contender], {trial.slot for trial in ledger.live.values()}
        names = contender.scope.names
        id_ = trial_id(ledger.lineage.resolve(version), zip(names, wish.point, strict=True), wish.repeat)
        trial = Trial(
            self._books.next_number(),
            id_,
            self._books.next_attempt(id_),
            version,
            names,
            wish.point,
            wish.repeat,
            wish.contender,
            str(wish.reason),
            started=time.time(),
            slot=next(slot for slot in itertools.count(1) if slot not in taken),
            width=width,
            probe=wish.probe,
        )
        self._unsent.append(self._job(trial, contender.command, slots))
        return trial

    def order(self, trial: Trial, orders: Orders, why: str = "") -> None:
        if orders.end and trial.number in self._ending:
            return
        if orders.end:
            self._ending[trial.number] = why
        self._orders.append((trial.number, orders))

    def dispatch(self, committed: bool) -> None:
        if committed:
            for job in self._unsent:
                self._runner.send(job)
            self._unsent = []
        unsent = {job.number for job in self._unsent}
        for number, orders in list(self._orders):
            with contextlib.suppress(OSError):
                if number not in unsent:
                    self._runner.order(number, orders)
                    self._orders.remove((number, orders))

    def absorb(self, number: int, report: Report, disk_full: bool) -> Trial:
        """The trial as the report leaves it."""
        trial = self._books.ledger.attempts[number].after(report)
        if trial.live:
            return trial
        why = self._ending.pop(number, None)
        if why and trial.status in (Status.STOPPED, Status.INTERRUPTED):
            return trial._replace(note=why)
        if trial.status is Status.INTERRUPTED and why is None and not disk_full:
            self._losses[trial.id] += 1 if trial.keeper else 1 / 8  # one that never began has harmed nothing
            if self._losses[trial.id] >= LOSSES:
                note = f"lost again, so it waits for the next start: {trial.note}"
                return trial._replace(status=Status.FAILED, last=None, excused=True, note=note)
        cannot_run = trial.status is Status.FAILED and trial.exit_code in CANNOT_RUN
        return trial._replace(last=None, excused=True) if cannot_run else trial

    def _job(self, trial: Trial, command: str, slots: int) -> Job:
        plan = self._books.plan
        return Job(
            trial.number,
            str(self._paths.attempt(trial).path),
            str(self._paths.folder),
            trial.id,
            command,
            trial.config,
            plan.directory,
            plan.environment,
            trial.repeat,
            trial.slot,
            trial.width,
            slots,
            plan.settings.score,
            plan.settings.limit_seconds,
            plan.settings.log_limit * 1_000_000,
            trials_per_gpu=plan.settings.trials_per_gpu,
        )
