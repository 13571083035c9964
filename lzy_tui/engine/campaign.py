"""The study as an engine holds it: the plan, the trials and what runs next, kept in step with one another."""

from dataclasses import dataclass, field

from lzy_tui.engine import agenda, notices
from lzy_tui.engine.agenda import Why, Wish
from lzy_tui.engine.books import Books
from lzy_tui.engine.health import Health
from lzy_tui.engine.planner import Planner
from lzy_tui.engine.slots import Slots
from lzy_tui.engine.versions import Versions
from lzy_tui.running.job import Runner
from lzy_tui.study.attempt import Orders
from lzy_tui.study.ledger import Arena, Ledger
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.plan import Plan
from lzy_tui.study.state import Phase
from lzy_tui.study.trial import Status, Trial


@dataclass(frozen=True)
class Queued:
    """A trial that the user asked for. It goes by value, so it outlasts an edit of the scope."""

    contender: str
    values: dict[str, str]
    repeat: int
    reason: str


@dataclass
class Controls:
    """What the user has told a running study."""

    pause: Phase | None = None
    drained: list[str] = field(default_factory=list)
    weights: dict[str, list[float]] = field(default_factory=dict)
    """By contender: the weight that was set live, and the settings file's then. An edit there overrules it."""
    queue: list[Queued] = field(default_factory=list)


class Campaign:
    def __init__(self, paths: StudyPaths, books: Books, runner: Runner) -> None:
        self.paths, self.books = paths, books
        self.versions = Versions(books)
        self.planner = Planner(books, runner.wake)
        self.slots = Slots(paths, books, runner)
        self.controls = books.get("engine.controls", Controls) or Controls()
        streaks: dict[str, list[int]] = books.get("engine.streaks", dict) or {}
        self._health = {version: Health(streak) for version, streak in streaks.items()}
        self.notices: dict[str, str] = {}
        self.stopping = False
        self.turns = 0
        """Goes up whenever there may be something new to run."""

    @property
    def ledger(self) -> Ledger:
        return self.books.ledger

    def take_plan(self, plan: Plan, newest_code: bool = True) -> None:
        self.versions.follow(plan, {str(self.paths.scope_file(name)) for name in plan.scopes})
        self.retry_now()
        doubtful = self.versions.scan(trial for trial in self.books.trials() if trial.live)
        if newest_code:
            self.versions.take_newest()
        self._reckon(plan)
        self._relabel(doubtful)

    def follow_code(self, launching: bool = False, force: bool = False) -> None:
        doubtful = self.versions.scan(self.ledger.live.values(), force)
        if launching:
            self.versions.take_newest()
        self.take_lineage()
        self._relabel(doubtful)

    def take_lineage(self) -> None:
        if (lineage := self.versions.lineage) is self.ledger.lineage:
            return
        if lineage.extends(self.ledger.lineage):
            self.ledger.lineage = lineage
            self.books.put("lineage", lineage)
        else:
            self._reckon(self.books.plan)

    def _relabel(self, doubtful: list[Trial]) -> None:
        resolve, moved = self.ledger.lineage.resolve, False
        for trial in doubtful:
            known = self.ledger.attempts[trial.number]
            moved |= resolve(known.version) != resolve(trial.version)
            self.books.record(known._replace(version=trial.version))
        if moved:
            self._reckon(self.books.plan)

    def _reckon(self, plan: Plan) -> None:
        self.books.reckon(plan, self.versions.lineage)
        self.notices = {topic: text for topic, text in self.notices.items() if topic not in notices.TOPICS}
        self.notices |= notices.notices(self.ledger, self.versions, self.paths)
        self.controls.queue = [queued for queued in self.controls.queue if self._wish(queued)]
        self.planner.restart(filter(None, map(self._wish, self.controls.queue)))
        self.take_weights()
        self.turns += 1

    def take_weights(self) -> None:
        contenders = self.books.plan.contenders
        self.planner.weights = {
            name: live
            for name, (live, saved) in self.controls.weights.items()
            if name in contenders and contenders[name].weight == saved
        }

    def record(self, trial: Trial) -> None:
        entries = self.books.record(trial)
        self.planner.hear(entries)
        if trial.status is Status.INTERRUPTED and entries and entries[0].trials[trial.repeat] is trial:
            seed = range(trial.repeat, trial.repeat + 1)
            if trial.repeat in self.books.plan.search_seeds:  # a finalist's fresh seeds are looked for at the end
                self.planner.ready.extendleft(agenda.unfinished(entries[0], seed))

    def hear_from_keeper(self, trial: Trial) -> None:
        had_scored = self.ledger.attempts[trial.number].last is not None
        self.record(trial)
        if trial.status is Status.INTERRUPTED and trial.reason == Why.RETRY and trial.number not in self.ledger.current:
            # The earlier result still stands, so the ledger does not show that this run is owed.
            self.request(Queued(trial.contender, trial.config, trial.repeat, Why.RETRY))
        if not trial.live:
            self.versions.trial_ended(trial)
        if not trial.live or (trial.last is not None and not had_scored and trial.reason == Why.TEST):
            health = self._health.setdefault(self.ledger.lineage.resolve(trial.version), Health())
            was_held = health.holds
            health.note(trial)
            if was_held and not health.holds:
                self.run_excused_again()
        if trial.live and trial.probe and trial.last is not None:
            self.slots.order(trial, Orders(end=Status.STOPPED), "the program works")

    def start(self, wish: Wish, usable: int, slots: int) -> None:
        version, width = self.versions.launching(wish.contender), self.planner.width(wish.contender, usable)
        self.record(self.slots.start(wish, version, width, slots))
        if wish.reason == Why.TEST and not wish.probe:
            entry = self.ledger.arena_of[wish.contender].entries[wish.point]
            self.planner.ready += agenda.unfinished(entry, self.books.plan.search_seeds)

    def request(self, queued: Queued) -> None:
        if wish := self._wish(queued):
            self.controls.queue.append(queued)
            self.planner.ready.insert(len(self.controls.queue) - 1, wish)
            self.turns += 1

    def drop_started_requests(self) -> None:
        if self.controls.queue:
            waiting = set(self.planner.ready)
            self.controls.queue = [queued for queued in self.controls.queue if self._wish(queued) in waiting]

    def _wish(self, queued: Queued) -> Wish | None:
        contenders = self.books.plan.contenders
        for contender in [contenders[queued.contender]] if queued.contender in contenders else contenders.values():
            if queued.values.keys() == (scope := contender.scope).axis.keys():
                point = scope.resolve([queued.values[name] for name in scope.names])
                return Wish(contender.name, point, queued.repeat, queued.reason) if scope.holds(point) else None
        return None

    def health(self, arena: Arena) -> Health:
        return self._health.setdefault(arena.version, Health())

    def retry_now(self) -> None:
        """Cut short the wait of a program that is on hold."""
        for health in self._health.values():
            health.retry_at = 0

    def review_health(self) -> None:
        planner = self.planner
        for arena in self.ledger.arenas:
            if not ((health := self.health(arena)).streak or health.blocked):
                continue
            names = [contender.name for contender in arena.contenders]
            waiting = any(wish.reason == Why.TEST and wish.contender in names for wish in planner.ready)
            tests, excused = health.review(self.ledger, arena, waiting)
            planner.ready.extendleft(tests)
            for trial in map(self.ledger.attempts.__getitem__, excused):
                self.excuse(trial)
        planner.barred = {
            c.name for arena in self.ledger.arenas if self.health(arena).blocked for c in arena.contenders
        }

    def doubt_unproved_programs(self) -> None:
        """Too few trials to test a program have all failed. They keep their status, and the next start runs them."""
        for arena in self.ledger.arenas:
            if (health := self.health(arena)).streak and all(e.score is None for e in arena.entries.values()):
                for trial in map(self.ledger.attempts.__getitem__, health.streak):
                    self.books.record(trial._replace(excused=trial.status is not Status.DIVERGED))
                health.streak = []

    def run_excused_again(self) -> None:
        for trial in [trial for trial in self.ledger.trials() if trial.excused]:
            self.excuse(trial)

    def excuse(self, trial: Trial) -> None:
        """Take back a failure: it is neither cached nor counted."""
        self.record(
            trial._replace(status=Status.INTERRUPTED, excused=False, note=f"not held against its values: {trial.note}")
        )

    def errors(self) -> dict[str, str]:
        """By contender, what is wrong with a program that has failed its test."""
        broken = [arena for arena in self.ledger.arenas if self.health(arena).holds]
        return {c.name: f"its program fails: {self.health(arena).error}" for arena in broken for c in arena.contenders}

    def save(self) -> None:
        self.books.put("engine.controls", self.controls)
        self.books.put("engine.streaks", {version: h.streak for version, h in self._health.items() if h.streak})
