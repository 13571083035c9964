"""A trial's log: the program's bytes as they came, up to a limit."""

import os
from pathlib import Path

CUT_NOTE = b"\n[lzy-tui: the middle of this log was cut, to keep it under --log-limit]\n"
_BLOCK = 1 << 20


def head_bytes(limit: int) -> int:
    """How much of a log's start a cut leaves untouched."""
    return limit // 4


class LogFile:
    """At the limit it keeps the first quarter and the last, in the same file, and goes on."""

    def __init__(self, path: Path, limit: int) -> None:
        self._fd = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        self._limit = limit
        self._size = os.fstat(self._fd).st_size

    def write(self, data: bytes) -> None:
        """What does not fit on the disk is dropped: the program must not stall, and its scores are read elsewhere."""
        try:
            if self._size + len(data) > self._limit:
                self._cut()
            self._size += os.pwrite(self._fd, data, self._size)
        except OSError:
            pass

    def _cut(self) -> None:
        quarter = head_bytes(self._limit)
        if self._size <= 2 * quarter + len(CUT_NOTE):
            return
        end = quarter + os.pwrite(self._fd, CUT_NOTE, quarter)
        for start in range(self._size - quarter, self._size, _BLOCK):
            end += os.pwrite(self._fd, os.pread(self._fd, _BLOCK, start), end)
        os.ftruncate(self._fd, end)
        self._size = end

    def close(self) -> None:
        os.close(self._fd)
