"""The SQLite store. The engine is its only writer; readers fetch what has changed and let go at once."""

import sqlite3
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lzy_tui.study import records
from lzy_tui.study.curve import Curve
from lzy_tui.study.errors import InputError, StudyError
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.trial import Status, Trial

FORMAT = 1
APPLICATION = 0x4C5A5954  # "LZYT"

_COLUMNS = ", ".join(f'"{name}"' for name in Trial._fields)
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE records (key TEXT PRIMARY KEY, json TEXT NOT NULL, revision INTEGER NOT NULL);
CREATE TABLE trials (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, attempt INTEGER NOT NULL, version TEXT NOT NULL,
    names TEXT NOT NULL, "values" TEXT NOT NULL, repeat INTEGER, contender TEXT, reason TEXT, started REAL,
    slot INTEGER, width INTEGER, probe INTEGER, excused INTEGER, status TEXT NOT NULL, seconds REAL, updated REAL,
    last REAL, high REAL, low REAL, curve BLOB, exit_code INTEGER, note TEXT, host TEXT, keeper INTEGER, gpus TEXT,
    revision INTEGER NOT NULL
);
CREATE INDEX trials_by_revision ON trials (revision);
CREATE INDEX trials_by_id ON trials (id);
CREATE INDEX live_trials ON trials (number) WHERE status IN ('running', 'paused');
COMMIT;
"""
_STATUSES = {status.value: status for status in Status}
_PASSING = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")


class StoreUnavailable(StudyError):
    """The store is busy or its disk is full or away: worth trying again."""


@dataclass(frozen=True)
class Changes:
    revision: int
    records: dict[str, str]
    trials: list[Trial]

    def get[T](self, key: str, kind: type[T]) -> T | None:
        return records.loads(kind, self.records[key]) if key in self.records else None


class Store:
    def __init__(self, paths: StudyPaths) -> None:
        self._paths = paths
        self._writer: sqlite3.Connection | None = None
        self._revision = 0

    def exists(self) -> bool:
        """A first start that was cut short leaves an empty file. Beside trials, an empty file is damage."""
        return self._paths.store.exists() and (self._paths.store.stat().st_size > 0 or self._paths.trials.exists())

    def read(self, since: int = 0, *, trials: bool = True, private: bool = False) -> Changes:
        """What changed after the revision `since`. Records whose key starts with `engine` are `private`."""
        with self._reading() as db:
            found = db.execute(
                "SELECT key, json, revision FROM records WHERE revision > ? AND (? OR key NOT LIKE 'engine%')",
                (since, private),
            ).fetchall()
            newer = "WHERE revision > ?" if since else "WHERE +revision > ?"  # the + keeps a full read off the index
            rows = db.execute(f"SELECT {_COLUMNS} FROM trials {newer}", (since,)).fetchall() if trials else []
        revision = max((row[2] for row in found), default=since)
        return Changes(revision, {key: text for key, text, _ in found if key}, _trials(rows))

    def attempts(self, *numbers: int, prefix: str | None = None, live: bool = False) -> list[Trial]:
        """The attempts with these numbers, or whose ID starts with `prefix`, or that are in a slot."""
        where, arguments = f"number IN ({', '.join(map(str, numbers))})", []
        if prefix is not None:
            where, arguments = "id >= ? AND id < ?", [prefix, prefix + "g"]
        elif live:
            where = "status IN ('running', 'paused')"
        with self._reading() as db:
            rows = db.execute(f"SELECT {_COLUMNS} FROM trials WHERE {where}", arguments).fetchall()
        return _trials(rows)

    def find(self, prefix: str) -> list[Trial]:
        """The attempts of the one trial whose ID starts so, oldest first."""
        found = self.attempts(prefix=prefix.strip().lower()) if prefix.strip() else []
        ids = sorted({trial.id for trial in found})
        if not ids:
            fix = f"lzy-tui collect {self._paths.typed} --all, which lists the IDs"
            raise InputError(self._paths.typed, f"no trial has an ID that starts with {prefix!r}", fix)
        if len(ids) > 1:
            fix = " or ".join(each[: max(8, len(prefix) + 2)] for each in ids[:4])
            raise InputError(self._paths.typed, f"{len(ids)} trials have an ID that starts with {prefix}", fix)
        return found

    def open_for_writing(self) -> None:
        """For the holder of the study's lock. A store that fails its checks is left as it is."""
        fresh = not self.exists()
        with self._translated():
            self._writer = db = sqlite3.connect(
                self._paths.store, timeout=1, isolation_level=None, check_same_thread=False
            )
            # A first start that was cut short is rolled back to an empty file by this very read.
            if fresh or not (db.execute("PRAGMA schema_version").fetchone()[0] or self._paths.trials.exists()):
                db.executescript(_SCHEMA)
            self._check_format(db)
            if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise self._damaged(verdict.splitlines()[-1])
            # Not WAL, which needs shared memory and so fails on NFS. A kept journal also keeps its disk space.
            db.execute("PRAGMA journal_mode = PERSIST")
            self._revision = db.execute("SELECT coalesce(max(revision), 0) FROM records").fetchone()[0]

    def write(self, texts: Mapping[str, str], trials: Iterable[Trial]) -> None:
        """One transaction. Raises StoreUnavailable, having changed nothing, if it must be tried again."""
        assert self._writer is not None
        self._revision += 1
        with self._translated(), self._writer as db:
            db.execute("BEGIN IMMEDIATE")
            # The record with the empty key is in every transaction, so it carries the store's revision.
            rows = [(key, text, self._revision) for key, text in {**texts, "": "0"}.items()]
            db.executemany("REPLACE INTO records VALUES (?, ?, ?)", rows)
            db.executemany(
                f"REPLACE INTO trials ({_COLUMNS}, revision) VALUES ({'?, ' * len(Trial._fields)}?)",
                [(*_row(trial), self._revision) for trial in trials],
            )

    def close(self) -> None:
        if self._writer:
            self._writer.close()
            self._writer = None

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        if not self.exists():
            raise NotStarted(self._paths)
        # Not read-only: after a crash, the first reader must be able to roll the journal back.
        uri = f"{self._paths.store.as_uri()}?mode=rw"
        with self._translated(), closing(sqlite3.connect(uri, timeout=10, isolation_level=None, uri=True)) as db:
            db.execute("BEGIN")
            if not db.execute("PRAGMA schema_version").fetchone()[0] and not self._paths.trials.exists():
                raise NotStarted(self._paths)
            self._check_format(db)
            yield db

    def _check_format(self, db: sqlite3.Connection) -> None:
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
            raise self._damaged("it is empty, or not a store of lzy-tui")
        if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            problem = f"has the newer format {found}, and this lzy-tui reads up to {FORMAT}; it was left as it is"
            raise StudyError(str(self._paths.store), problem, "upgrade lzy-tui")

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "").startswith(_PASSING):
                fix = "free some disk space, or close the program that holds the file"
                raise StoreUnavailable(str(self._paths.store), str(error), fix) from None
            raise self._damaged(str(error)) from None

    def _damaged(self, detail: str) -> StudyError:
        fix = "restore it from a backup, or move it aside: a new study reuses each outcome in trials/ that it meets"
        return StudyError(str(self._paths.store), f"is damaged ({detail}), and was left as it is", fix)


class NotStarted(InputError):
    def __init__(self, paths: StudyPaths) -> None:
        super().__init__(paths.typed, "no study has been started from this file", f"lzy-tui {paths.typed} -c COMMAND")


def _row(trial: Trial) -> tuple[Any, ...]:
    names, values = "\n".join(trial.names), "\n".join(trial.values)
    return (*trial[:4], names, values, *trial[6:14], trial.status.value, *trial[15:20], trial.curve.packed, *trial[21:])


@lru_cache(maxsize=64)
def _names(text: str) -> tuple[str, ...]:
    return tuple(map(sys.intern, text.split("\n")))


def _trials(rows: list[Sequence[Any]]) -> list[Trial]:
    """Empties `rows` as it goes, and shares equal texts, so that a large study is never in memory twice."""
    shared, trials = sys.intern, []
    while rows:
        row = list(rows.pop())
        row[3:6] = shared(row[3]), _names(row[4]), tuple(map(shared, row[5].split("\n")))
        row[7], row[23] = shared(row[7]), shared(row[23])
        row[12:15] = bool(row[12]), bool(row[13]), _STATUSES[row[14]]
        row[20] = Curve(row[20])
        trials.append(Trial._make(row))
    return sorted(trials, key=lambda trial: trial.number)
