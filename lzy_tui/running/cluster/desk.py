"""The folder in the study where the engine and the hub leave word for each other."""

import contextlib
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from lzy_tui.running.job import Job
from lzy_tui.study import records
from lzy_tui.study.files import replace_file
from lzy_tui.study.settings import Settings

POLL_SECONDS = 0.02
"""How often each side looks. A freed slot stays empty for about this long."""
ASK_SECONDS = 1.0
"""How often an engine renews its demand."""
_CANCEL_SECONDS = 20


@dataclass(frozen=True)
class Demand:
    """The engine's wish for machines. The hub releases them when this stops changing, or is gone."""

    settings: Settings
    at: float


@dataclass(frozen=True)
class Supply:
    run: str = ""
    """Of the hub that wrote it."""
    layout: str = ""
    """`records.dumps` of the layout that this hub was started for."""
    slots: int = 0
    usable: int = 0
    reason: str = ""
    hopeless: str = ""
    """What to try, if nothing can ever run."""


class Desk:
    def __init__(self, study: Path) -> None:
        self.study, self.folder = study, study / "cluster"
        self.logs, self.queued = self.folder / "logs", self.folder / "queued"
        self._jobs, self._news = self.folder / "jobs", self.folder / "news"

    def create(self) -> None:
        for folder in (self.folder, self.logs, self.queued, self._jobs, self._news):
            folder.mkdir(mode=0o700, exist_ok=True)

    def identity(self) -> str:
        """Names the study on other hosts. Its path would not do: a new study may take the place of a deleted one."""
        path = self.folder / "identity"
        if not path.exists():
            replace_file(path, os.urandom(6).hex().encode())
        return path.read_text()

    def mark(self, run: str) -> None:
        """A host that sees the mark shares the folder. Its name is new, so no copy or cache can have it."""
        for earlier in self.folder.glob("run-*"):
            earlier.unlink()
        (self.folder / f"run-{run}").touch()

    def is_marked(self, run: str) -> bool:
        return os.access(self.folder / f"run-{run}", os.W_OK)

    def put(self, record: Demand | Supply) -> None:
        replace_file(self._path_of(type(record)), records.dumps(record).encode())

    def get[T](self, kind: type[T]) -> T | None:
        return _read(kind, self._path_of(kind))

    def has(self, kind: type) -> bool:
        return self._path_of(kind).exists()

    def withdraw(self, kind: type) -> None:
        self._path_of(kind).unlink(missing_ok=True)

    def post(self, job: Job) -> None:
        replace_file(self._jobs / str(job.number), records.dumps(job).encode())

    def posted(self) -> list[Job]:
        return [job for number in _numbers(self._jobs) if (job := _read(Job, self._jobs / str(number)))]

    def accept(self, job: Job) -> None:
        (self._jobs / str(job.number)).unlink(missing_ok=True)

    def announce(self, number: int) -> None:
        """There is a new report in the job's own folder."""
        (self._news / str(number)).touch()

    def take_news(self) -> list[int]:
        numbers = _numbers(self._news)
        for number in numbers:
            (self._news / str(number)).unlink(missing_ok=True)
        return numbers

    def note_queued(self, name: str, cancel: list[str]) -> None:
        """So that a job in a batch queue is cancelled even if its hub is killed."""
        replace_file(self.queued / name, shlex.join(cancel).encode())

    def cancel_queued(self, pattern: str = "[!.]*") -> None:
        for note in self.queued.glob(pattern):
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                command = shlex.split(note.read_text())
                subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_CANCEL_SECONDS)
                note.unlink()

    def _path_of(self, kind: type) -> Path:
        return self.folder / kind.__name__.lower()


def _read[T](kind: type[T], path: Path) -> T | None:
    try:
        return records.loads(kind, path.read_bytes())
    except OSError, ValueError:
        return None


def _numbers(folder: Path) -> list[int]:
    try:
        return sorted(int(path.name) for path in folder.iterdir() if path.name.isdigit())
    except OSError:
        return []
