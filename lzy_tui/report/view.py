"""A reader's copy of a study, kept up to date at the cost of what has changed."""

from dataclasses import dataclass, field, replace

from lzy_tui.study.errors import InputError
from lzy_tui.study.files import read_text
from lzy_tui.study.ledger import Entry, Ledger
from lzy_tui.study.lineage import Lineage
from lzy_tui.study.lock import Heartbeat, StudyLock
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.plan import Plan
from lzy_tui.study.scope_file import parse_scope
from lzy_tui.study.state import State
from lzy_tui.study.store import Changes, NotStarted, Store
from lzy_tui.study.trial import LIVE, Trial


@dataclass(frozen=True)
class Update:
    rebuilt: bool = False
    """There is a new ledger: all that was derived from the old one is void."""
    trials: list[Trial] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    state: bool = False
    """The state changed, or the engine came, went, stalled or got into trouble."""


@dataclass(frozen=True)
class Glance:
    """What can be said of a study without reading all its trials."""

    paths: StudyPaths
    plan: Plan
    state: State
    engine: Heartbeat | None
    best: Trial | None
    live: list[Trial]


class StudyView:
    ledger: Ledger
    state: State

    def __init__(self, paths: StudyPaths, loaded: Changes | None = None) -> None:
        """Reads the whole study, or what has changed since an engine in this process `loaded` it. Raises NotStarted,
        or StudyError for a store that cannot be read."""
        self.paths, self._store, self._lock = paths, Store(paths), StudyLock(paths)
        self._revision = loaded.revision if loaded else 0
        changes, self.engine = self.fetch()
        if loaded:
            trials = {trial.number: trial for trial in (*loaded.trials, *changes.trials)}
            changes = Changes(changes.revision, loaded.records | changes.records, list(trials.values()))
        plan, lineage, state = changes.get("plan", Plan), changes.get("lineage", Lineage), changes.get("state", State)
        if not (plan and lineage and state):
            raise NotStarted(paths)
        self.ledger, self.state, self._revision = Ledger(plan, lineage, changes.trials), state, changes.revision

    @property
    def plan(self) -> Plan:
        return self.ledger.plan

    def fetch(self) -> tuple[Changes, Heartbeat | None]:
        """The half of `refresh` that waits for the disk. It changes nothing, so it may run on another thread."""
        engine = self._lock.holder()  # first, so that a study with no engine is never shown as it was before the end
        return self._store.read(self._revision), engine

    def apply(self, changes: Changes, engine: Heartbeat | None) -> Update:
        ledger, before = self.ledger, (self.state, _condition(self.engine))
        self._revision, self.engine, self.state = changes.revision, engine, changes.get("state", State) or self.state
        plan, lineage = changes.get("plan", Plan) or ledger.plan, changes.get("lineage", Lineage) or ledger.lineage
        known = ((ledger.attempts.get(trial.number), trial) for trial in changes.trials)
        moved = any(old and lineage.resolve(old.version) != lineage.resolve(new.version) for old, new in known)
        if moved or plan != ledger.plan or not lineage.extends(ledger.lineage):
            trials = ledger.attempts | {trial.number: trial for trial in changes.trials}
            self.ledger = Ledger(plan, lineage, trials.values())
            return Update(True, changes.trials, state=True)
        ledger.lineage = lineage
        entries = {entry: None for trial in changes.trials for entry in ledger.record(trial)}
        return Update(False, changes.trials, list(entries), before != (self.state, _condition(engine)))

    def refresh(self) -> Update:
        return self.apply(*self.fetch())

    def glance(self) -> Glance:
        headline = self.ledger.headline()
        best = self.ledger.attempts[headline.best] if headline.best else None
        state, live = replace(self.state, headline=headline), list(self.ledger.live.values())
        return Glance(self.paths, self.plan, state, self.engine, best and _as_it_counts(self.plan, best), live)


def snapshot(paths: StudyPaths) -> StudyView:
    """For reading once. With no engine to do so, it takes in an edited scope and the trials that have ended since."""
    view = StudyView(paths)
    if not view.engine:
        if (scopes := _scopes_now(paths, view.plan)) != view.plan.scopes:
            view.ledger = Ledger(replace(view.plan, scopes=scopes), view.ledger.lineage, view.ledger.attempts.values())
        for trial in list(view.ledger.live.values()):
            view.ledger.record(as_its_keeper_has_it(paths, trial))
    return view


def glance(paths: StudyPaths) -> Glance:
    store, engine = Store(paths), StudyLock(paths).holder()
    stored = store.read(trials=False)
    if not ((plan := stored.get("plan", Plan)) and (state := stored.get("state", State))):
        raise NotStarted(paths)
    running = any(status in state.headline.counts for status in LIVE)
    if not engine and (running or _scopes_now(paths, plan) != plan.scopes):
        return snapshot(paths).glance()
    best = store.attempts(state.headline.best)[0] if state.headline.best else None
    return Glance(paths, plan, state, engine, best and _as_it_counts(plan, best), store.attempts(live=True))


def as_its_keeper_has_it(paths: StudyPaths, trial: Trial) -> Trial:
    attempt = paths.attempt(trial)
    return trial.after(report) if trial.live and (report := attempt.outcome() or attempt.progress()) else trial


def _as_it_counts(plan: Plan, trial: Trial) -> Trial:
    """With the values that `--assume` has given it, so that its config suits the program of today."""
    if not plan.assumptions:
        return trial
    values = plan.assumed(trial, plan.contenders.get(trial.contender, next(iter(plan.contenders.values()))).scope)
    return trial._replace(names=tuple(values), values=tuple(values.values()))


def _scopes_now(paths: StudyPaths, plan: Plan) -> dict[str, str]:
    try:
        texts = {name: read_text(paths.scope_file(name), name) for name in plan.scopes}
        for name, text in texts.items():
            if text != plan.scopes[name]:
                parse_scope(text, name)
    except InputError:
        return plan.scopes
    return texts


def _condition(engine: Heartbeat | None) -> object:
    return engine and (engine.run, engine.stalled, engine.trouble)
