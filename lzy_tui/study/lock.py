"""The study's lock, and the heartbeat of the engine that holds it."""

import contextlib
import fcntl
import os
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from lzy_tui.study import records
from lzy_tui.study.errors import StudyError

HOST = os.uname().nodename
STALLED_SECONDS = 20.0
_BEAT_BYTES = 2048


@dataclass(frozen=True)
class Heartbeat:
    run: str = ""
    """Names this run of an engine. Empty once it has let go, and for the moment before its first beat."""
    host: str = ""
    pid: int = 0
    at: float = 0.0
    trouble: str = ""
    """What keeps the engine from writing to the store, which is why the store cannot say it."""
    stalled: bool = False
    """The beat was long overdue when it was read."""


class HasFolder(Protocol):
    @property
    def folder(self) -> Path: ...


class StudyLock:
    """`flock` dies with its process, so there is no stale lock and no process ID to trust."""

    def __init__(self, paths: HasFolder) -> None:
        self._path, self._pulse = paths.folder / "lock", paths.folder / "heartbeat"
        self._held: int | None = None
        self._beat = Heartbeat()

    @property
    def run(self) -> str:
        return self._beat.run

    def acquire(self) -> bool:
        fd = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
        for _ in range(10):  # `holder` takes the lock too, for microseconds
            if self._try(fd, fcntl.LOCK_EX):
                if self._elsewhere():
                    break
                self._held, self._beat = fd, Heartbeat(os.urandom(8).hex(), HOST, os.getpid())
                self.beat()
                return True
            time.sleep(0.003)
        os.close(fd)
        return False

    def release(self) -> None:
        if self._held is not None:
            self._beat = Heartbeat()
            if self.intact():
                self.beat()
            os.close(self._held)
            self._held = None

    def intact(self) -> bool:
        """Whether the file that we hold is still the study's lock: its folder may have been deleted or moved."""
        try:
            return self._held is not None and os.path.samestat(os.fstat(self._held), self._path.stat())
        except OSError as error:
            return not isinstance(error, FileNotFoundError)  # a file server that is away comes back

    def beat(self, trouble: str = "") -> None:
        """Overwrites a block of fixed size, which works on a full disk."""
        text = records.dumps(replace(self._beat, at=time.time(), trouble=trouble[:300]))
        flags = os.O_WRONLY | os.O_CREAT
        with contextlib.suppress(OSError), os.fdopen(os.open(self._pulse, flags, 0o600), "wb") as file:
            file.write(text.encode().ljust(_BEAT_BYTES))

    def holder(self) -> Heartbeat | None:
        """The engine that runs the study, if there is one."""
        try:
            fd = os.open(self._path, os.O_RDONLY)
        except FileNotFoundError:
            return None
        try:
            free = self._try(fd, fcntl.LOCK_SH)
        finally:
            os.close(fd)
        return self._elsewhere() if free else self._read()

    def _try(self, fd: int, kind: int) -> bool:
        try:
            fcntl.flock(fd, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError as error:
            fix = "keep the scope file on a file system that has locks"
            raise StudyError(str(self._path), f"cannot be locked ({error.strerror})", fix) from None
        return True

    def _elsewhere(self) -> Heartbeat | None:
        """Some shared file systems keep locks to one host, so a recent beat from another host counts as the lock."""
        beat = self._read()
        return beat if beat.run and beat.host != HOST and time.time() - beat.at < 3 * STALLED_SECONDS else None

    def _read(self) -> Heartbeat:
        try:
            beat = records.loads(Heartbeat, self._pulse.read_bytes())
        except OSError, ValueError:
            return Heartbeat()
        return replace(beat, stalled=bool(beat.run) and time.time() - beat.at > STALLED_SECONDS)
