"""One run of the user's program, on a pty of its own, as its keeper drives it."""

import contextlib
import math
import os
import signal
import termios
import time
import tty
from collections.abc import Mapping

from lzy_tui.running.gpus import VISIBLE
from lzy_tui.running.job import Job
from lzy_tui.running.logfile import LogFile
from lzy_tui.running.machine import thread_variables, usable_cores
from lzy_tui.running.scores import ScoreReader
from lzy_tui.running.tree import Tree
from lzy_tui.running.verdict import judge
from lzy_tui.study.attempt import Orders
from lzy_tui.study.lock import HOST
from lzy_tui.study.template import command_line
from lzy_tui.study.trial import Report, Status

POLL_SECONDS = 0.2
GRACE_SECONDS = 3.0
"""Between TERM and KILL. What a program leaves behind when it exits by itself gets a sixth of it."""
_GIVE_UP_SECONDS = 30.0
_PTY_SIZE = (24, 80)


def environment_for(job: Job, inherited: Mapping[str, str], gpus: str | None) -> dict[str, str]:
    # Python then shows a score at once, even through a pipe, and cannot lose it in a crash.
    merged = {"PYTHONUNBUFFERED": "1", **inherited, **job.environment}
    environment = {name: value for name, value in merged.items() if value is not None}
    environment |= thread_variables(environment, usable_cores(), job.slots, job.width)
    if gpus is not None:
        if VISIBLE not in environment:  # the numbers are NVML's then, and CUDA's own order is fastest first
            environment.setdefault("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
        environment[VISIBLE] = gpus
    return environment | {
        "PWD": job.directory,
        "LZY_TRIAL": job.trial,
        "LZY_SLOT": str(job.slot),
        "LZY_SEED": str(job.repeat),
        "LZY_DIR": str(job.attempt.files),
        "LZY_CONFIG": str(job.attempt.config),
    }


class Program:
    def __init__(self, job: Job, inherited: Mapping[str, str], gpus: str | None, subreaper: bool) -> None:
        self._job, self._gpus, self._limit = job, gpus or "", job.limit
        self._reader, self._tail = ScoreReader(job.pattern), b""
        self._ordered: Status | None = None
        self._kill_at: float | None = None
        self._frozen_at: float | None = None
        self._ran: float | None = None
        self.left_survivors = False
        os.chdir(job.directory)
        with contextlib.ExitStack() as stack:
            self._log = stack.enter_context(contextlib.closing(LogFile(job.attempt.log, job.log_bytes)))
            # We keep the program's end open too: macOS drops unread output when the last holder closes it.
            self.output, theirs = os.openpty()
            stack.callback(os.close, self.output)
            stack.callback(os.close, theirs)
            tty.setraw(theirs, termios.TCSANOW)
            termios.tcsetwinsize(theirs, _PTY_SIZE)
            os.set_blocking(self.output, False)
            command = command_line(job.command, job.attempt, job.values, job.repeat)
            self._began = time.monotonic()
            self._tree = Tree(command, environment_for(job, inherited, gpus), theirs, subreaper)
            self.close = stack.pop_all().close

    @property
    def seconds(self) -> float:
        return self._ran if self._ran is not None else (self._frozen_at or time.monotonic()) - self._began

    @property
    def news(self) -> object:
        """Changes whenever `progress` has something new to say."""
        return self._reader.count, self._frozen_at

    def read(self) -> bool:
        try:
            data = os.read(self.output, 1 << 16)
        except OSError:
            return False
        self._log.write(data)
        self._reader.feed(data, self.seconds)
        self._tail = (self._tail + data)[-4096:]
        return bool(data)

    def patience(self) -> float:
        """How long the keeper may sleep before `goes_on` has something to do."""
        if self._kill_at is not None:
            return 0.02
        return max(0, self._limit - self.seconds) if self._limit and not self._frozen_at else math.inf

    def goes_on(self) -> bool:
        """Whether any of its processes is left. Ends them when their time has come."""
        alive, now = self._tree.reap(), time.monotonic()
        if self._tree.exit_code is not None and self._ran is None:
            self._ran = self.seconds
        if not alive:
            return False
        if self._kill_at is None:
            if self._tree.exit_code is not None:
                self._terminate(GRACE_SECONDS / 6)
            elif self._limit and self.seconds >= self._limit:
                self.end(Status.TIMEOUT)
        elif now >= self._kill_at:
            self._tree.signal(signal.SIGKILL)
            self.left_survivors = now > self._kill_at + _GIVE_UP_SECONDS  # stuck in a driver, or another user's
        return not self.left_survivors

    def obey(self) -> None:
        self._tree.note_members()
        try:
            orders = self._job.attempt.orders()
        except FileNotFoundError:  # the study was deleted
            orders = Orders(end=Status.INTERRUPTED)
        if orders.limit is not None:
            self._limit = orders.limit
        if orders.end:
            self.end(orders.end)
        elif self._kill_at is None:
            self._freeze(bool(orders.frozen))

    def end(self, status: Status) -> None:
        """A program that has already exited keeps the status that it earned."""
        if self._kill_at is None and self._tree.reap() and self._tree.exit_code is None:
            self._ordered = status
            self._terminate(GRACE_SECONDS)

    def _terminate(self, grace: float) -> None:
        self._kill_at = time.monotonic() + grace
        self._tree.signal(signal.SIGTERM)
        self._freeze(False)  # a stopped process acts on TERM only once it goes on

    def _freeze(self, frozen: bool) -> None:
        if frozen and self._frozen_at is None:
            self._frozen_at = time.monotonic()
            for _ in range(2):  # the second time gets what was forked during the first
                self._tree.signal(signal.SIGSTOP)
        elif not frozen and self._frozen_at is not None:
            self._began += time.monotonic() - self._frozen_at
            self._frozen_at = None
            self._tree.signal(signal.SIGCONT)

    def died_as_at_shutdown(self) -> bool:
        return not self._ordered and self._tree.exit_code in (-15, 128 + 15, -1, 128 + 1)

    def progress(self) -> Report:
        return self._report(Status.PAUSED if self._frozen_at else Status.RUNNING, "")

    def outcome(self) -> Report:
        for _ in range(256):  # bounded, in case a survivor still writes
            if not self.read():
                break
        exit_code = -signal.SIGKILL if self._tree.exit_code is None else self._tree.exit_code
        self._reader.close(self.seconds, cut_short=bool(self._ordered or exit_code))
        return self._report(*judge(self._job, self._ordered, exit_code, self._reader, self._tail))

    def _report(self, status: Status, note: str) -> Report:
        reader = self._reader
        scores = reader.last, reader.high, reader.low, reader.curve
        return Report(
            status, self.seconds, time.time(), *scores, self._tree.exit_code, note, HOST, os.getpid(), self._gpus
        )
