"""The engine's loop. It is crash-only: all that it needs in order to go on is in the store."""

import contextlib
import time
from dataclasses import replace
from pathlib import Path

from lzy_tui.engine import agenda, commands, disk
from lzy_tui.engine.books import Books
from lzy_tui.engine.campaign import Campaign
from lzy_tui.engine.cooperation import Cooperation
from lzy_tui.engine.farewell import announce
from lzy_tui.engine.phase import judge
from lzy_tui.engine.request import Request, revise
from lzy_tui.engine.watch import FileWatch
from lzy_tui.running.job import Capacity
from lzy_tui.running.keepers import Keepers
from lzy_tui.running.runners import make_runner
from lzy_tui.running.verdict import DISK_FULL
from lzy_tui.study.attempt import Orders
from lzy_tui.study.errors import StudyError
from lzy_tui.study.lock import HOST, StudyLock
from lzy_tui.study.mailbox import Answer, Command, Mailbox
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.plan import Plan
from lzy_tui.study.state import OVER, Phase, State
from lzy_tui.study.store import NotStarted
from lzy_tui.study.trial import Report, Status

TICK_SECONDS = 0.15
_COMMIT_SECONDS = 0.4
"""News that starts no trial may wait this long: until then it is safe in the trials' own folders."""
_CLOCK_SECONDS = 15.0
_STOP_SECONDS = 15.0


class Engine:
    """For the holder of the study's lock. With a request it is a start by the user; without, it carries on."""

    def __init__(
        self,
        paths: StudyPaths,
        lock: StudyLock,
        request: Request | None,
        errand: bool = False,
        keepers: Keepers | None = None,
    ) -> None:
        self._paths, self._lock = paths, lock
        self._mailbox, self._watch, self._disk = Mailbox(paths, lock.run), FileWatch(), disk.DiskGuard(paths.folder)
        self._cooperation = Cooperation()
        self._letters: list[tuple[Path, Answer]] = []
        self._capacity = Capacity(0, 0)
        self._chores_at = self._commit_at = self._beat_at = 0.0
        self._ended_at_turn: int | None = None
        self._leaving = False
        self.said = ""
        """What the user should be told about the request."""
        with contextlib.ExitStack() as stack:
            self._books = books = stack.enter_context(contextlib.closing(Books(paths)))
            self.loaded, plan = books.loaded, books.get("plan", Plan)
            if not (plan := revise(paths, plan, request, starting=True) if request else plan):
                raise NotStarted(paths)
            self.state = replace(books.get("state", State) or State(), updated=time.time())
            self._runner = make_runner(paths.folder, plan.settings, keepers)
            stack.callback(lambda: self._runner.close(release=self.state.phase in OVER))
            self._campaign = campaign = Campaign(paths, books, self._runner)
            stack.callback(campaign.planner.close)
            campaign.take_plan(plan, newest_code=request is not None)
            campaign.slots.adopt()
            if request:
                self.said = commands.finish_request(campaign, plan, request)
                campaign.run_excused_again()
            self._announced = errand or self.state.phase in OVER
            if self.state.phase is Phase.ENDED and not (request or campaign.controls.queue):
                self._ended_at_turn = campaign.turns
            elif not errand:
                self._enter(Phase.RUNNING, "")
                self._commit()
            self._close = stack.pop_all().close

    def stop(self) -> None:
        """End the running trials, ready to resume. Safe in a signal handler and from another thread."""
        self._campaign.stopping = True
        self._runner.wake()

    def leave(self) -> None:
        """Return from `run`, with the trials left running for the next engine."""
        self._leaving = True
        self._runner.wake()

    def run(self, linger: bool) -> None:
        """Until the study is over. To `linger` is to stay after the end, for a screen's edits and retries."""
        self._mailbox.sweep()
        try:
            reports: list[tuple[int, Report]] = []
            while not (self._leaving or self._campaign.stopping):
                self._tick(reports, linger)
                if self.state.phase in OVER - ({Phase.ENDED} if linger else set()) and not self._books.dirty:
                    return
                reports = self._runner.wait(TICK_SECONDS * (2 if self.state.phase is Phase.ENDED else 1))
            self._absorb(reports)
            if self._campaign.stopping:
                self._wind_down()
            self._commit()
        except StudyError as error:
            self._enter(Phase.HALTED, str(error))
            if not self._lock.intact():
                raise
            self._commit()
        finally:
            self._close()

    def errand(self, command: Command) -> str:
        """Carry out one command for a study that no engine runs, and start no trial."""
        try:
            if command.verb in ("pause", "freeze") and self.state.phase in OVER:
                return f"The study has {self.state.phase}, so there is nothing to pause."
            self._absorb_until(time.monotonic() + 0.4)
            said = commands.perform(self._campaign, command)
            if self._campaign.stopping:
                self._wind_down()
            self._commit()
            if command.verb == "kill":
                self._absorb_until(time.monotonic() + _STOP_SECONDS, command.arguments["number"])
            if not self._commit():
                raise StudyError(self._paths.typed, self._books.trouble, "again when there is room")
            return said
        finally:
            self._close()

    def _tick(self, reports: list[tuple[int, Report]], linger: bool) -> None:
        campaign = self._campaign
        self._absorb(reports)
        if time.monotonic() >= self._chores_at:
            self._chores()
        if campaign.stopping:
            return
        before = self.state.phase
        if self._ended_at_turn != campaign.turns:
            self._fill()
            phase, reason = judge(campaign, self._capacity, self._disk.full, watched=linger)
            self._enter(phase, self.state.reason if reason is None else reason)
            self._ended_at_turn = campaign.turns if phase in OVER else None
        urgent = self._letters or campaign.slots.starting or before != self.state.phase
        if urgent or time.monotonic() >= self._commit_at:
            self._commit()
        else:
            campaign.slots.dispatch(committed=False)

    def _absorb(self, reports: list[tuple[int, Report]]) -> None:
        for number, report in reports:
            full = report.note.startswith(DISK_FULL) and not self._disk.look()
            self._campaign.hear_from_keeper(self._campaign.slots.absorb(number, report, full))
            if report.host == HOST and self._books.plan.settings.cooperate:
                self._cooperation.keepers.add(report.keeper)

    def _absorb_until(self, deadline: float, number: int | None = None) -> None:
        """Until one trial has ended, or all have, or the time is up."""
        while (live := self._campaign.ledger.live) and (not number or number in live) and time.monotonic() < deadline:
            self._campaign.slots.dispatch(committed=False)
            self._absorb(self._runner.wait(0.05))
            self._beat()

    def _chores(self) -> None:
        campaign, paths = self._campaign, self._paths
        self._chores_at = time.monotonic() + TICK_SECONDS / 2
        self._beat()
        for letter, command in self._mailbox.take():
            try:
                self._letters.append((letter, Answer(commands.perform(campaign, command))))
            except StudyError as error:
                self._letters.append((letter, Answer.refusal(error)))
        if self._watch.changed([paths.settings, *map(paths.scope_file, self._books.plan.scopes)]):
            try:
                commands.reread(campaign, Request(directory=""))
            except StudyError as error:
                campaign.notices["scope"] = f"The edit was not taken, and the study goes on as it was. {error}"

    def _beat(self) -> None:
        if time.monotonic() >= self._beat_at:
            self._beat_at = time.monotonic() + 1
            if not self._lock.intact():
                raise StudyError(str(self._paths.folder), "was deleted or moved", "start the study again")
            self._lock.beat(disk.MESSAGE if self._disk.full else self._books.trouble)
            if self._campaign.ledger.live:
                self._campaign.follow_code()

    def _fill(self) -> None:
        campaign, planner, settings = self._campaign, self._campaign.planner, self._books.plan.settings
        for trial, why in planner.collect():
            campaign.slots.order(trial, Orders(end=Status.STOPPED), why)
        planner.out_of_time = self.state.elapsed_at(time.time()) >= (settings.budget_seconds or float("inf"))
        if planner.out_of_time:
            for trial in campaign.ledger.live.values():
                if trial.reason not in agenda.BEYOND_LIMITS:
                    campaign.slots.order(trial, Orders(end=Status.INTERRUPTED), "the budget was spent")
        self._capacity = capacity = self._measure()
        campaign.review_health()
        held = campaign.controls.pause or self._books.trouble or (self._disk.full and not self._disk.has_room())
        usable = 0 if held else capacity.usable
        if usable > campaign.slots.occupied and planner.upcoming() and self._disk.has_room():
            campaign.follow_code(launching=True)
            while wish := planner.take(usable - campaign.slots.occupied, usable):
                campaign.start(wish, usable, capacity.slots)
                self._announced = False
            campaign.drop_started_requests()
        # With no slot usable and nothing running, still ask for one trial: that is how an ended study is known.
        planner.consult(max(usable, not campaign.ledger.live) - campaign.slots.occupied, capacity.slots)

    def _measure(self) -> Capacity:
        settings = self._books.plan.settings
        capacity = self._runner.capacity(settings, tuple(self._campaign.controls.drained))
        if settings.cooperate and not settings.cluster:
            allowed = self._cooperation.usable(capacity.slots, self._campaign.slots.occupied)
            if allowed < capacity.usable:
                return replace(capacity, usable=allowed, reason=self._cooperation.reason)
        return capacity

    def _wind_down(self) -> None:
        campaign = self._campaign
        self._commit()
        for trial in campaign.ledger.live.values():
            campaign.slots.order(trial, Orders(end=Status.INTERRUPTED))
        self._absorb_until(time.monotonic() + _STOP_SECONDS)
        campaign.follow_code(force=True)
        campaign.controls.pause, self._announced = None, True
        if self.state.phase is not Phase.ENDED:
            self._enter(Phase.STOPPED, "as asked")

    def _enter(self, phase: Phase, reason: str) -> None:
        if (phase, reason) != (self.state.phase, self.state.reason):
            elapsed = self.state.elapsed_at(now := time.time())
            self.state = replace(self.state, phase=phase, reason=reason, elapsed=elapsed, updated=now)

    def _commit(self) -> bool:
        """Write what has changed; only then start the trials, and answer the commands."""
        campaign, capacity, state = self._campaign, self._capacity, self.state
        if state.phase is Phase.RUNNING and capacity.slots and time.time() - state.updated > _CLOCK_SECONDS:
            state = replace(state, elapsed=state.elapsed_at(now := time.time()), updated=now)
        if capacity.slots:
            state = replace(state, slots=capacity.slots, usable=capacity.usable, gpus=capacity.gpus)
            state = replace(state, standings=campaign.planner.standings(campaign.errors()))
        self.state = replace(
            state,
            notices=dict(campaign.notices),
            headline=campaign.ledger.headline(),
            drained=tuple(campaign.controls.drained),
            queued=len(campaign.controls.queue),
        )
        self._books.put("state", self.state)
        campaign.save()
        committed = self._books.commit()
        self._commit_at = time.monotonic() + _COMMIT_SECONDS
        campaign.slots.dispatch(committed)
        if committed:
            for letter, answer in self._letters:
                self._mailbox.answer(letter, answer)
            self._letters = []
        if not self._announced and self.state.phase in (Phase.ENDED, Phase.HALTED):
            self._announced = True
            announce(self._paths, campaign.ledger, self.state)
        return committed
