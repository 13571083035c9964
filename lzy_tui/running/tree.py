"""A program and all that it starts."""

import contextlib
import ctypes
import os
import signal
import sys
from collections.abc import Mapping

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_GONE = (psutil.Error, OSError)


def become_subreaper() -> bool:
    """On Linux, a descendant whose parent dies becomes our child, so none can hide by forking or `setsid`."""
    return sys.platform == "linux" and not ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


class Tree:
    """The descendants of this process, which runs one program at a time and nothing else."""

    def __init__(self, command: str, environment: Mapping[str, str], output: int, subreaper: bool) -> None:
        self._subreaper = subreaper
        self._known: set[psutil.Process] = set()
        self.exit_code: int | None = None
        self._leader = os.posix_spawn(
            "/bin/sh",
            ["sh", "-c", command],
            environment,
            file_actions=[
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                (os.POSIX_SPAWN_DUP2, output, 1),
                (os.POSIX_SPAWN_DUP2, output, 2),
            ],
            setpgroup=0,
            setsigmask=(),
            # Python ignores the first two, and a shell's `&` or `nohup` the others; a program would inherit that.
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP),
        )

    def reap(self) -> bool:
        """Collect what has ended. Returns whether any process is left."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self._leader:
                    self.exit_code = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:
            return not self._subreaper and (self._signal_group(0) or any(map(_alive, self._known)))
        return True

    def note_members(self) -> None:
        """Without a subreaper, a descendant can be found only while its parent lives."""
        if not self._subreaper:
            self._members()

    def signal(self, number: int) -> None:
        members = self._members()
        self._signal_group(number)
        for process in members:
            with contextlib.suppress(*_GONE):
                if os.getpgid(process.pid) != self._leader:
                    process.send_signal(number)

    def _members(self) -> set[psutil.Process]:
        self._known = set(filter(_alive, self._known))
        for root in [psutil.Process(), *(() if self._subreaper else self._known)]:
            with contextlib.suppress(*_GONE):
                self._known.update(root.children(recursive=True))
        return self._known

    def _signal_group(self, number: int) -> bool:
        try:
            os.killpg(self._leader, number)
        except OSError:
            return False
        return True


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except _GONE:
        return False


def kill_strays(files: str, session: int | None) -> None:
    """Kill what a dead keeper left: processes whose LZY_DIR is `files`, or that are still in its `session`."""
    with contextlib.suppress(*_GONE):
        if session and _alive(psutil.Process(session)):
            session = None  # the number has passed to another process
    for _ in range(5):  # one may fork while we look
        strays = set()
        for process in psutil.process_iter():
            with contextlib.suppress(*_GONE):
                if _alive(process) and (os.getsid(process.pid) == session or process.environ().get("LZY_DIR") == files):
                    strays |= {process, *process.children(recursive=True)}
        for process in strays:
            with contextlib.suppress(*_GONE):
                process.kill()
        if not strays:
            return
