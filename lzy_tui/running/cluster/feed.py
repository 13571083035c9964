"""Reading a growing log on a worker, in chunks from which the hub can keep an exact copy."""

import os
from pathlib import Path

from lzy_tui.running.logfile import CUT_NOTE, head_bytes

_CHUNK_BYTES = 2_000_000
_MARK_BYTES = 256


class Feed:
    def __init__(self, log: Path, limit: int) -> None:
        self._log, self._head = log, head_bytes(limit)
        self._at, self._mark = 0, b""
        self._settled = False
        self.drained = False
        """All of an ended trial's log has been read."""

    def read(self, ended: bool) -> tuple[int, bytes] | None:
        """The offset and the bytes of the next chunk, if there is one."""
        try:
            with self._log.open("rb", buffering=0) as file:
                self._mind_cut(file.fileno(), ended)
                data = os.pread(file.fileno(), min(_CHUNK_BYTES, max(0, self._size() - self._at)), self._at)
        except OSError:  # the keeper has not made it yet, or never will
            data = b""
        at, self._at, self._mark = self._at, self._at + len(data), (self._mark + data[-_MARK_BYTES:])[-_MARK_BYTES:]
        self.drained = ended and len(data) < _CHUNK_BYTES
        return (at, data) if data else None

    def tail(self, count: int) -> bytes:
        try:
            with self._log.open("rb", buffering=0) as file:
                return os.pread(file.fileno(), count, max(0, self._size() - count))
        except OSError:
            return b""

    def _size(self) -> int:
        return self._log.stat().st_size

    def _mind_cut(self, fd: int, ended: bool) -> None:
        """A cut rewrites all but the head. It shows in that the last bytes sent are no longer in their place, unless
        the program repeats itself: so at the end, a log that was ever cut is sent once more."""
        if self._at > self._head:
            moved = os.pread(fd, len(self._mark), self._at - len(self._mark)) != self._mark
            if moved or (ended and not self._settled and os.pread(fd, len(CUT_NOTE), self._head) == CUT_NOTE):
                self._at, self._mark = self._head, b""
        self._settled = ended
