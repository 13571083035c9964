"""Holding new trials back while the study's disk is full."""

import os
import time
from pathlib import Path

from lzy_tui.running.machine import disk_is_low

MESSAGE = "the disk is full: no trial starts until there is room, and no result is lost"
_RETRY_SECONDS = 2.0


class DiskGuard:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._retry_at: float | None = None

    @property
    def full(self) -> bool:
        return self._retry_at is not None

    def has_room(self) -> bool:
        """Before a launch. While it is full, this looks only now and then."""
        if self._retry_at is None:
            return not disk_is_low(self._folder) or self.look()
        return time.monotonic() >= self._retry_at and self.look()

    def look(self) -> bool:
        """By writing, since the free space that a file system reports knows nothing of quotas."""
        probe = self._folder / "room"
        try:
            with probe.open("wb", buffering=0) as file:
                room = not disk_is_low(self._folder) and file.write(os.urandom(1 << 17)) == 1 << 17
                os.fsync(file.fileno())
        except OSError:
            room = False
        probe.unlink(missing_ok=True)
        self._retry_at = None if room else time.monotonic() + _RETRY_SECONDS
        return room
