"""One program's files over time, and which of them are its code.

Nothing tells us who wrote a file, so it is inferred. A trial that runs from start to end while a file stays as it
was shows that trials do not write it. Until then, a change made while trials run is put down to them. Every snapshot
keeps the real hashes, so when that turns out wrong, the results are told apart after all.
"""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from lzy_tui.running.code import Kind, digest

START_UP_SECONDS = 2.0
"""For this long, or until its first score, a trial may still be reading its code."""
_GONE = "gone"


@dataclass
class Watched:
    kind: Kind
    first: str
    """Its hash when it was first seen. A new file changes nothing until something that we know changes to use it."""
    now: str
    stamp: list[int]
    noticed: float
    original: bool
    quiet: bool = False
    """A trial has run from start to end without its changing."""
    edited: bool = False
    """No trial has told yet, but its last change looked like the user's."""
    strikes: int = 0
    """Changes while trials ran, since the last such trial."""
    rounds: int = 0
    """Trials in a row, none overlapping the last, that each saw it change."""
    round_began: float = 0.0

    @property
    def is_code(self) -> bool:
        if self.kind is Kind.SCRIPT:
            return self.rounds < 8
        return self.rounds < 3 and (self.quiet or self.edited or not self.strikes)

    @property
    def forgotten(self) -> bool:
        """Trials surely write it, and a snapshot for each of them would only fill the store."""
        return self.rounds >= (200 if self.quiet or self.kind is Kind.SCRIPT else 20)


@dataclass
class Codebase:
    command: str
    pattern: str | None
    directory: str
    executables: list[str]
    files: dict[str, Watched] = field(default_factory=dict)
    snapshots: dict[str, dict[str, str]] = field(default_factory=dict)
    """By version: the hashes of the files that then differed from their first."""

    def add(self, found: dict[str, Kind], now: float) -> bool:
        new = [path for path in found if path not in self.files]
        for path in new:
            stamp, content = _stamp(path), _content(path)
            self.files[path] = Watched(found[path], content, content, stamp, now, original=not self.snapshots)
        return bool(new)

    def scan(self, now: float, busy: bool) -> dict[str, float] | None:
        """The files whose content changed, with when; None if none was even touched. `busy`: trials have run."""
        changed: dict[str, float] | None = None
        for path, file in self.files.items():
            if file.forgotten or (stamp := _stamp(path)) == file.stamp:
                continue
            changed = changed or {}
            file.stamp, file.noticed = stamp, now
            file.edited = not (busy or file.rounds)
            if busy:
                file.round_began = file.round_began if file.strikes else now
                file.strikes += 1
            if (content := _content(path)) != file.now and (stamp or file.original):
                file.now, changed[path] = content, stamp[1] / 1e9 if stamp else now
        return changed

    def trial_ran_through(self, started: float, now: float) -> bool:
        """Learn from a trial that ended before the last scan. Returns whether there was anything to learn."""
        learnt = False
        for file in self.files.values():
            if (file.quiet and not file.strikes) or file.forgotten:
                continue
            if file.noticed <= started:
                file.quiet, file.strikes, file.rounds, learnt = True, 0, 0, True
            elif file.strikes and file.round_began <= started:
                file.rounds, file.round_began, learnt = file.rounds + 1, now, True
        return learnt

    def settle(self, edges: Sequence[float]) -> None:
        """No more trials will tell. A file that changed once, far from any trial's start or end, was edited."""
        for file in self.files.values():
            if file.strikes == 1 and file.stamp:
                file.edited |= all(abs(edge - file.stamp[1] / 1e9) > START_UP_SECONDS for edge in edges)

    def version(self) -> str:
        """Names the files as they are now."""
        live = {path: file for path, file in self.files.items() if not file.forgotten}
        changes = {path: file.now for path, file in live.items() if file.now != file.first}
        if known := next((version for version, same in self.snapshots.items() if same == changes), None):
            return known
        facts = self.command, self.pattern, self.directory, sorted((path, file.now) for path, file in live.items())
        version = hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
        self.snapshots[version] = changes
        return version

    def code_changes(self, version: str) -> dict[str, str]:
        return {path: content for path, content in self.snapshots[version].items() if self.files[path].is_code}

    def content(self, version: str, path: str) -> str:
        return self.snapshots[version].get(path, self.files[path].first)


def _stamp(path: str) -> list[int]:
    try:
        found = os.stat(path)  # noqa: PTH116 (thousands of files, at every launch)
    except OSError:
        return []
    return [found.st_mtime_ns, found.st_ctime_ns, found.st_size]


def _content(path: str) -> str:
    try:
        return digest(path)
    except OSError:
        return _GONE
