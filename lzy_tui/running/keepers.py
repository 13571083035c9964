"""Where a runner gets its keepers: the other end of the hatchery's socket."""

import contextlib
import socket
import subprocess
from pathlib import Path

from lzy_tui.running.detached import ERROR_LOG, detach
from lzy_tui.running.link import ACKNOWLEDGE_LINKS, Link


class Keepers:
    def __init__(self, study: Path) -> None:
        self.errors = study / ERROR_LOG
        self._hatchery: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._used = False

    def warm_up(self) -> socket.socket:
        """Start the hatchery unless it runs. Its Python takes a tenth of a second, so call this early."""
        if not self._hatchery or self._hatchery[0].poll() is not None:
            self.close()
            ours, theirs = socket.socketpair()
            with theirs:
                self._hatchery = detach("lzy_tui.running.hatchery", stdin=theirs.fileno(), errors=self.errors), ours
        return self._hatchery[1]

    def hatch(self) -> Link:
        hatchery, self._used = self.warm_up(), True
        ours, theirs = socket.socketpair()
        # If the hatchery has just died, the link reads as closed, which is a keeper's death like any other.
        with theirs, contextlib.suppress(BrokenPipeError, ConnectionResetError):
            socket.send_fds(hatchery, [b"k"], [theirs.fileno()])
            if ACKNOWLEDGE_LINKS:
                hatchery.recv(1)
        return Link(ours)

    def close(self) -> None:
        """The keepers that it gave out live on."""
        if self._hatchery:
            process, channel = self._hatchery
            channel.close()
            if not self._used:
                process.kill()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(2)
            self._hatchery = None
