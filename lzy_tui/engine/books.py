"""The engine's copy of the store, and what it has yet to write there."""

from lzy_tui.study import records
from lzy_tui.study.ledger import Entry, Ledger
from lzy_tui.study.lineage import Lineage
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.plan import Plan
from lzy_tui.study.store import Store, StoreUnavailable
from lzy_tui.study.trial import Trial


class Books:
    ledger: Ledger

    def __init__(self, paths: StudyPaths) -> None:
        self._store = Store(paths)
        try:
            self._store.open_for_writing()
            stored = self._store.read(private=True)
        except BaseException:
            self._store.close()
            raise
        self.loaded = stored
        """The store as it was found."""
        self._texts = dict(stored.records)
        self._trials = {trial.number: trial for trial in stored.trials}
        self._attempts = {trial.id: trial.attempt for trial in stored.trials}
        self._new_texts: dict[str, str] = {}
        self._new_trials: dict[int, Trial] = {}
        self.trouble = ""
        """Why the last commit failed, if it did."""

    @property
    def plan(self) -> Plan:
        return self.ledger.plan

    def get[T](self, key: str, kind: type[T]) -> T | None:
        return records.loads(kind, self._texts[key]) if key in self._texts else None

    def put(self, key: str, record: object) -> None:
        if (text := records.dumps(record)) != self._texts.get(key):
            self._texts[key] = self._new_texts[key] = text

    def reckon(self, plan: Plan, lineage: Lineage) -> None:
        """Sort every trial again, under a new plan or lineage."""
        self.put("plan", plan)
        self.put("lineage", lineage)
        self.ledger = Ledger(plan, lineage, self._trials.values())
        self._trials = self.ledger.attempts

    def record(self, trial: Trial) -> list[Entry]:
        self._new_trials[trial.number] = trial
        self._attempts[trial.id] = max(trial.attempt, self._attempts.get(trial.id, 0))
        return self.ledger.record(trial)

    def trials(self) -> list[Trial]:
        return list(self._trials.values())

    def next_number(self) -> int:
        return len(self._trials) + 1

    def next_attempt(self, trial_id: str) -> int:
        return self._attempts.get(trial_id, 0) + 1

    @property
    def dirty(self) -> bool:
        return bool(self._new_texts or self._new_trials)

    def commit(self) -> bool:
        """Returns whether all is written. What is not stays here for the next try."""
        try:
            if self.dirty:
                self._store.write(self._new_texts, self._new_trials.values())
        except StoreUnavailable as error:
            self.trouble = f"the store cannot be written ({error.problem}); no result is lost, and no trial starts"
            return False
        self._new_texts, self._new_trials, self.trouble = {}, {}, ""
        return True

    def close(self) -> None:
        self._store.close()
