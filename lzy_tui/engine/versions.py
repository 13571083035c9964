"""Which version of the program each trial runs, and which versions count as one."""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lzy_tui.engine.books import Books
from lzy_tui.engine.codebase import START_UP_SECONDS, Codebase
from lzy_tui.running.code import code_files, executables
from lzy_tui.study.lineage import CHANGING, Lineage
from lzy_tui.study.plan import Plan
from lzy_tui.study.trial import Status, Trial

_UNFINISHED_IN_A_ROW = 8
"""A trial that was cut short may not have reached what it writes. It is heeded only where all end that way."""


@dataclass
class _Record:
    programs: list[str] = field(default_factory=list)
    reused: list[list[str]] = field(default_factory=list)
    """Pairs of versions that the user declared alike."""
    launching: dict[str, str] = field(default_factory=dict)
    """The version that each contender last launched under."""


class Versions:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._record = books.get("engine.versions", _Record) or _Record()
        stored = {key: books.get(f"engine.code.{key}", Codebase) for key in self._record.programs}
        self._codebases = {key: codebase for key, codebase in stored.items() if codebase}
        self._key_of: dict[str, str] = {}
        self._values: dict[str, set[str]] = {}
        self._newest: dict[str, str] = {}
        self._ended: list[Trial] = []
        self._since_done = _UNFINISHED_IN_A_ROW
        self._scope_files: set[str] = set()
        self._alike: dict[str, str] = {}
        self._scan_at = self._list_at = 0.0
        self.lineage = Lineage()

    def follow(self, plan: Plan, scope_files: set[str]) -> None:
        """Watch the programs of this plan."""
        self._scope_files = scope_files
        self._key_of, self._values = {}, {}
        for contender in plan.contenders.values():
            found = executables(contender.command, plan.environment.get("PATH"))
            facts = contender.command, plan.settings.score, plan.directory, found
            key = self._key_of[contender.name] = hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
            if key not in self._codebases:
                self._codebases[key] = Codebase(*facts)
                self._record.programs.append(key)
            values = (value for parameter in contender.scope.parameters for value in parameter.values)
            self._values.setdefault(key, set()).update(v for v in values if "." in v and not v[-1].isdigit())
        self._scan_at = self._list_at = 0.0
        self._newest = {}
        self._relate()

    def trial_ended(self, trial: Trial) -> None:
        self._ended.append(trial)
        self._since_done = 0 if trial.status is Status.DONE else self._since_done + 1

    def scan(self, live: Iterable[Trial], force: bool = False) -> list[Trial]:
        """Look at the files, as often as a twentieth of our time allows. Returns the trials that were starting up
        when their code changed, with a version that says so."""
        if not force and time.monotonic() < self._scan_at:
            return []
        now, ended, self._ended = time.time(), self._ended, []
        trials, doubtful = [*live, *ended], list[Trial]()
        added = self._list(now, bool(trials)) if time.monotonic() >= self._list_at else set()
        began = time.monotonic()
        for key in self._values:
            codebase, before = self._codebases[key], self._newest.get(key)
            changed = codebase.scan(now, busy=bool(trials))
            whole = [t.started for t in ended if t.version in codebase.snapshots and self._ran_through(t)]
            learnt = bool(whole) and codebase.trial_ran_through(max(whole), now)
            if changed is not None or learnt or key in added or not before:
                self._newest[key] = codebase.version()
                doubtful += _caught_starting(codebase, trials, changed or {}, self._newest[key])
                self._save(key)
        self._scan_at = began + 20 * (time.monotonic() - began)
        return doubtful

    def _ran_through(self, trial: Trial) -> bool:
        usual_end = trial.status in (Status.FAILED, Status.TIMEOUT) and self._since_done >= _UNFINISHED_IN_A_ROW
        return trial.status is Status.DONE or (usual_end and trial.last is not None)

    def _list(self, now: float, busy: bool) -> set[str]:
        began, added = time.monotonic(), set()
        for key, values in self._values.items():
            base = self._codebases[key]
            last_end = now if busy else max((trial.updated for trial in self._books.trials()), default=0)
            names = values | set(base.executables)
            found = code_files(base.command, Path(base.directory), names, last_end if base.snapshots else 0)
            if base.add({path: found[path] for path in found if path not in self._scope_files}, now):
                added.add(key)
        self._list_at = time.monotonic() + max(5.0, 100 * (time.monotonic() - began))
        return added

    def take_newest(self) -> None:
        """Make the files as last scanned the current version. An edit counts from the first launch after it."""
        newest = {name: self._newest[key] for name, key in self._key_of.items()}
        if newest != self._record.launching:
            self._record.launching = newest
            self._relate()

    def launching(self, contender: str) -> str:
        return self._record.launching[contender]

    def settle(self, trials: Iterable[Trial]) -> None:
        edges = [edge for trial in trials for edge in (trial.updated - trial.seconds, trial.updated)]
        for key in self._values:
            self._codebases[key].settle(edges)
            self._save(key)

    def reuse(self, earlier: str, contender: str) -> None:
        self._record.reused.append([earlier, self.launching(contender)])
        self._relate()

    def reuses(self, contender: str) -> int:
        """How many earlier versions the user has merged into this contender's code as it now is."""
        return sum(self._alike[later] == self._alike[self.launching(contender)] for _, later in self._record.reused)

    def difference(self, earlier: str, later: str) -> str:
        """What changed between two versions, in a few words."""
        old, new = (next(base for base in self._codebases.values() if v in base.snapshots) for v in (earlier, later))
        facts = {"the command": "command", "the score pattern": "pattern", "the working directory": "directory"}
        facts |= {"what the command finds through PATH": "executables"} if old.command == new.command else {}
        changed = [words for words, fact in facts.items() if getattr(old, fact) != getattr(new, fact)]
        for path, file in new.files.items():
            if path in old.files and file.is_code and old.content(earlier, path) != new.content(later, path):
                changed.append(os.path.relpath(path, new.directory))
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        return (", ".join(changed[:3]) or "the program") + more

    def _save(self, key: str) -> None:
        self._books.put(f"engine.code.{key}", self._codebases[key])
        self._relate()

    def _relate(self) -> None:
        self._books.put("engine.versions", self._record)
        merged: dict[str, str] = {}
        for codebase in self._codebases.values():
            firsts: dict[frozenset[tuple[str, str]], str] = {}
            for version in codebase.snapshots:
                merged[version] = firsts.setdefault(frozenset(codebase.code_changes(version).items()), version)
        self._alike = merged
        for pair in self._record.reused:
            kept, dropped = (merged[version] for version in pair)
            merged = {version: kept if group == dropped else group for version, group in merged.items()}
        self.lineage = Lineage({name: merged[version] for name, version in self._record.launching.items()}, merged)


def _caught_starting(base: Codebase, trials: list[Trial], changed: dict[str, float], newest: str) -> Iterator[Trial]:
    for trial in trials if changed else ():
        first_score = trial.curve.seconds[:1] or ([] if trial.live else [trial.seconds])
        began = trial.updated - trial.seconds if trial.updated else time.time()
        reading_until = began + min([START_UP_SECONDS, *first_score])
        if trial.version.partition(CHANGING)[0] in base.snapshots and min(changed.values()) < reading_until:
            yield trial._replace(version=f"{trial.version}{CHANGING}{newest}")
