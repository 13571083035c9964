"""Noticing that the user has saved the scope file or the settings file."""

import time
from collections.abc import Iterable
from pathlib import Path

_SETTLE_SECONDS = 0.3
"""An editor may empty a file and write it in pieces, and a piece may be a valid scope."""


class FileWatch:
    def __init__(self) -> None:
        self._stamps: list[object] = []
        self._changed_at: float | None = None

    def changed(self, files: Iterable[Path]) -> bool:
        """True once after each change, when the files have come to rest; and once at the start."""
        if (stamps := [_stamp(file) for file in files]) != self._stamps:
            self._stamps, self._changed_at = stamps, time.monotonic()
        elif self._changed_at is not None and time.monotonic() - self._changed_at >= _SETTLE_SECONDS:
            self._changed_at = None
            return True
        return False


def _stamp(file: Path) -> object:
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino
