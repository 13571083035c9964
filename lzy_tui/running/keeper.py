"""A keeper: a process that owns one trial at a time, and needs no engine to see it through."""

import contextlib
import errno
import fcntl
import os
import select
import signal
import time
from dataclasses import replace
from types import FrameType

from lzy_tui.running import leases
from lzy_tui.running.job import Job
from lzy_tui.running.link import Link
from lzy_tui.running.program import POLL_SECONDS, Program
from lzy_tui.running.tree import become_subreaper, kill_strays
from lzy_tui.running.verdict import DISK_FULL
from lzy_tui.study import records
from lzy_tui.study.attempt import Attempt
from lzy_tui.study.lock import HOST
from lzy_tui.study.trial import Report, Status

LOST = "its keeper was killed, or the machine went down"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
BEAT_SECONDS = 5
_RECENT_SECONDS = 60


class Keeper:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._subreaper = become_subreaper()
        self._environment = dict(os.environ)
        self._leaving = False
        self._signals, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, self._on_signal)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        self._leaving |= number != signal.SIGCHLD

    def serve(self) -> None:
        """Take jobs until the runner has gone."""
        while self._link.open and not self._leaving:
            for line in self._wait(None)[1]:
                self._keep(records.loads(Job, line))

    def _wait(self, seconds: float | None, *others: int) -> tuple[list[int], list[bytes]]:
        link = [self._link.fileno()] if self._link.open else []
        ready = select.select([self._signals, *link, *others], [], [], seconds)[0]
        if self._signals in ready:
            os.read(self._signals, 512)
        return ready, self._link.receive() if link and link[0] in ready else []

    def _keep(self, job: Job) -> None:
        attempt, lock, told = job.attempt, None, False
        try:
            os.makedirs(job.folder, exist_ok=True)  # noqa: PTH103 (Path tries and fails first, at twice the cost)
            lock = os.open(attempt.lock, os.O_RDWR | os.O_CREAT, 0o666)
            if not self._claim(attempt, lock):
                return
            if not (outcome := attempt.outcome()):
                started = os.read(lock, 512).decode()
                outcome = self._lost(job, started) if started or job.adopt else self._run(job, lock)
                told = self._store(attempt, outcome)
        except (OSError, UnicodeError) as error:
            outcome = _unable(error)
        finally:
            if lock is not None:
                os.close(lock)
        if not told:
            self._link.send(records.dumps(outcome))

    def _claim(self, attempt: Attempt, lock: int) -> bool:
        """Take the attempt's lock. While another keeper has it, pass on its progress: that is all that adoption is."""
        passed_on = None
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # Some shared file systems keep locks to one host, so a keeper elsewhere is judged by its heartbeat.
                elsewhere = os.pread(lock, 512, 0).decode().partition(" ")[2] not in ("", HOST)
                if not (elsewhere and _beats(attempt)) or attempt.outcome():
                    return True
            if (progress := attempt.progress()) and progress != passed_on and self._link.offer(records.dumps(progress)):
                passed_on = progress
            self._wait(POLL_SECONDS / 2)
            if self._leaving or not self._link.open:
                return False

    def _lost(self, job: Job, started: str) -> Report:
        keeper, _, host = started.partition(" ")
        if host == HOST:
            kill_strays(str(job.attempt.files), int(keeper) if _beats(job.attempt) else None)
        last = job.attempt.progress() or Report(Status.RUNNING, host=host, keeper=int(keeper or 0))
        return replace(last, status=Status.INTERRUPTED, note=LOST if started else "it had not started yet")

    def _run(self, job: Job, lock: int) -> Report:
        job.attempt.prepare(job.values, job.repeat)
        sign(lock)
        lease = None
        while job.gpus and not (lease := leases.lease(job.gpus, job.trials_per_gpu, job.width, job.study)):
            if ended := Status.INTERRUPTED if self._must_let_go(job) else job.attempt.orders().end:
                return Report(ended, note="it was still waiting for a GPU", host=HOST)
            self._link.offer(records.dumps(Report(Status.RUNNING, note="waiting for a GPU", host=HOST)))
            os.utime(lock)
            self._wait(POLL_SECONDS)
        try:
            gpus = None if job.gpus is None else ",".join(lease.names if lease else ())
            with contextlib.closing(Program(job, self._environment, gpus, self._subreaper)) as program:
                return self._watch(job, program, lock)
        finally:
            if lease:
                lease.release()

    def _must_let_go(self, job: Job) -> bool:
        return self._leaving or (job.tethered and not self._link.open)

    def _watch(self, job: Job, program: Program, lock: int) -> Report:
        poll, beat, sent = time.monotonic() + POLL_SECONDS / 2, time.monotonic(), None
        while program.goes_on():
            ready, _ = self._wait(min(program.patience(), max(0, poll - time.monotonic())), program.output)
            if program.output in ready:
                program.read()
            if self._must_let_go(job):
                program.end(Status.INTERRUPTED)
            now = time.monotonic()
            if now < poll and self._link.fileno() not in ready:
                continue
            poll = now + POLL_SECONDS
            # The program must be seen through whatever the disk does.
            with contextlib.suppress(OSError):
                program.obey()
                if program.news != sent:
                    progress = program.progress()
                    sent = program.news if self._link.offer(records.dumps(progress)) else sent
                    job.attempt.write(progress)
                if now - beat > BEAT_SECONDS:
                    beat = now
                    os.utime(lock)
        if program.died_as_at_shutdown():
            time.sleep(0.3)  # at a shutdown we get the same signal, but perhaps a moment after the program
        outcome = program.outcome()
        if self._leaving and outcome.status in (Status.FAILED, Status.INTERRUPTED):
            outcome = replace(outcome, status=Status.INTERRUPTED, note="its keeper was told to end, as at a shutdown")
        self._leaving |= program.left_survivors
        return outcome

    def _store(self, attempt: Attempt, outcome: Report) -> bool:
        """Write the outcome, for as long as that takes on a full disk. Returns whether the runner was told early."""
        told = False
        while True:
            try:
                attempt.write(outcome)
            except OSError as error:
                if error.errno in _NO_ROOM and not self._leaving:
                    if not told:
                        self._link.send(records.dumps(outcome))
                    told = True
                    time.sleep(1)
                    continue
            return told


def sign(lock: int) -> None:
    """Mark an attempt's lock as this process's. From then on the attempt is never started again."""
    os.write(lock, f"{os.getpid()} {HOST}".encode())


def _beats(attempt: Attempt) -> bool:
    return time.time() - attempt.lock.stat().st_mtime < _RECENT_SECONDS


def _unable(error: OSError | UnicodeError) -> Report:
    """The outcome of a trial that could not be started. Exit 127 is never held against its values."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return Report(Status.INTERRUPTED, note=DISK_FULL, host=HOST, keeper=os.getpid())
    fix = ". Try: LC_ALL=C.UTF-8" if isinstance(error, UnicodeError) else ""
    return Report(Status.FAILED, exit_code=127, note=f"could not start on {HOST}: {error}{fix}", host=HOST)
