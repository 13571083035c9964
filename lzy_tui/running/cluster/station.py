"""A station: one study's LocalRunner inside a Dask worker."""

import asyncio
import contextlib
import os
import queue
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

lazy from distributed import Worker

from lzy_tui.running.cluster.desk import Desk
from lzy_tui.running.cluster.feed import Feed
from lzy_tui.running.cluster.lacks import TAIL_BYTES, absent_paths, is_suspect
from lzy_tui.running.cluster.messages import SILENCE_SECONDS, Charter, Chunk, Instructions, News, Terms, Update
from lzy_tui.running.job import Capacity, Job
from lzy_tui.running.local import LocalRunner
from lzy_tui.running.machine import THREAD_VARIABLES, disk_is_low
from lzy_tui.running.tree import kill_strays
from lzy_tui.study import records
from lzy_tui.study.attempt import Attempt
from lzy_tui.study.errors import InputError
from lzy_tui.study.lock import HOST
from lzy_tui.study.settings import Settings
from lzy_tui.study.trial import LIVE, Report

DEFAULT_TRIAL_DIR = "~/.local/share/lzy-tui"
_LOG_SECONDS = 0.2
_ANSWER_SECONDS = 2.0
_MEASURE_SECONDS = 1.0


def introduce(dask_worker: Worker) -> tuple[str, str]:
    """The worker's name and its machine's. Dask fills in the argument."""
    return str(dask_worker.name), HOST


async def open_station(charter: str, dask_worker: Worker) -> None:
    """It takes the place of any earlier station of the study, whose trials then end: their hub has given them up."""
    wanted = records.loads(Charter, charter)
    if earlier := dask_worker.handlers.get(handler_name(wanted.identity)):
        await earlier("close")
    # A nanny sets these to 1 for Dask's own tasks, and the keeper would take that for the user's choice.
    imposed = [name for name in THREAD_VARIABLES if dask_worker.nanny and os.environ.get(name) == "1"]
    station = await asyncio.to_thread(Station, wanted, imposed)
    dask_worker.handlers[handler_name(wanted.identity)] = Reception(station).serve


def handler_name(identity: str) -> str:
    return f"lzy-tui-{identity}"


class Reception:
    """Serves the hub's calls on the worker's event loop, and keeps the station on a thread of its own."""

    def __init__(self, station: Station) -> None:
        self._station, self._thread = station, ThreadPoolExecutor(1)
        self._loop = asyncio.get_running_loop()
        self._deadline = self._loop.call_later(SILENCE_SECONDS, self._close)
        self._open = True

    async def serve(self, verb: str, text: str = "") -> tuple[str, list[Chunk]] | None:
        self._deadline.cancel()
        if verb == "close" or not self._open:
            self._close()
            return None
        self._deadline = self._loop.call_later(SILENCE_SECONDS, self._close)
        if verb == "tell":
            self._station.tell(records.loads(Instructions, text))
            return None
        news, chunks = await self._loop.run_in_executor(self._thread, self._station.listen)
        return records.dumps(news), chunks

    def _close(self) -> None:
        if self._open:
            self._open = False
            self._station.hang_up()
            self._thread.submit(self._station.close)
            self._thread.shutdown(wait=False)


@dataclass
class _Trial:
    job: Job
    feed: Feed
    report: Report | None = None
    untold: bool = True


class Station:
    def __init__(self, charter: Charter, imposed: list[str]) -> None:
        self._charter, self._unset = charter, dict.fromkeys(imposed)
        self._shared = not charter.trial_dir and Desk(Path(charter.study)).is_marked(charter.run)
        self._root = Path(charter.study)
        if not self._shared:
            self._root = Path(charter.trial_dir or DEFAULT_TRIAL_DIR).expanduser() / charter.identity
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._runner = LocalRunner(self._root)
        self._inbox: queue.SimpleQueue[Instructions] = queue.SimpleQueue()
        self._trials: dict[int, _Trial] = {}
        self._terms: Terms | None = None
        self._offer: tuple[Capacity | None, str] = None, ""
        self._measure_at = self._logs_at = 0.0
        self._hung_up = False

    def tell(self, instructions: Instructions) -> None:
        """Safe from any thread, like `hang_up`."""
        self._inbox.put(instructions)
        self._runner.wake()

    def hang_up(self) -> None:
        self._hung_up = True
        self._runner.wake()

    def close(self) -> None:
        """The keepers are tethered, so this ends their programs."""
        self._runner.close(release=True)

    def listen(self) -> tuple[News, list[Chunk]]:
        """Work until there is something to say, or for a moment."""
        deadline, offer = time.monotonic() + _ANSWER_SECONDS, self._offer
        while True:
            while not self._inbox.empty():
                self._obey(self._inbox.get())
            self._measure()
            urgent = offer != self._offer or any(trial.untold for trial in self._trials.values())
            for number, report in self._runner.wait(0 if urgent else _LOG_SECONDS):
                self._trials[number].report, self._trials[number].untold = report, True
            updates, chunks = self._gather()
            if updates or chunks or offer != self._offer or self._hung_up or time.monotonic() > deadline:
                return News(*self._offer, tuple(updates)), chunks

    def _obey(self, instructions: Instructions) -> None:
        if instructions.terms != self._terms:
            self._terms, self._measure_at = instructions.terms, 0.0
            self._measure()
        for folder in instructions.lost:
            kill_strays(str(Attempt(Path(folder)).files), None)  # in case the keeper was killed with its worker
            _tidy(Attempt(Path(folder)))
        for job in instructions.jobs:
            self._start(job)
        for order in instructions.orders:
            with contextlib.suppress(OSError):  # the keeper could not make the folder either, and says so
                self._runner.order(order.number, order.orders)

    def _start(self, job: Job) -> None:
        charter, theirs = self._charter, job.attempt.path
        job = replace(
            job,
            folder=str(theirs / "remote" if self._shared else self._root.joinpath(*theirs.parts[-2:])),
            study=str(self._root),
            directory=str(Path(charter.working_dir).expanduser()) if charter.working_dir else job.directory,
            environment=self._unset | ({} if charter.own_environment else job.environment),
            tethered=True,
        )
        if self._shared:
            # Only {dir} is shared. Logs and orders still travel, since NFS may show them a minute late.
            with contextlib.suppress(OSError):
                job.attempt.path.mkdir(exist_ok=True)
                job.attempt.files.symlink_to(Path("..", job.attempt.files.name))
        self._trials[job.number] = _Trial(job, Feed(job.attempt.log, job.log_bytes))
        self._runner.send(job)

    def _measure(self) -> None:
        if not self._terms or time.monotonic() < self._measure_at:
            return
        self._measure_at = time.monotonic() + _MEASURE_SECONDS
        try:
            capacity = self._runner.capacity(Settings(**vars(self._terms)), ())
        except InputError as error:
            self._offer = None, error.problem
            return
        self._offer = (
            replace(capacity, usable=0, reason="the disk is full") if disk_is_low(self._root) else capacity,
            "",
        )

    def _gather(self) -> tuple[list[Update], list[Chunk]]:
        updates, chunks = [], []
        if logs_due := time.monotonic() >= self._logs_at:
            self._logs_at = time.monotonic() + _LOG_SECONDS
        for number, trial in list(self._trials.items()):
            ended = bool(trial.report and trial.report.status not in LIVE)
            if (ended or logs_due or trial.untold) and (chunk := trial.feed.read(ended)):
                chunks.append((number, *chunk))
            if trial.feed.drained:
                updates.append(self._conclude(self._trials.pop(number)))
            elif trial.untold and not ended:
                updates.append(Update(number, trial.job.folder, trial.report))
                trial.untold = False
        return updates, chunks

    def _conclude(self, trial: _Trial) -> Update:
        job, report = trial.job, trial.report
        absent = absent_paths(trial.feed.tail(TAIL_BYTES), job.directory) if report and is_suspect(report) else ()
        return Update(job.number, job.folder, report, absent, _tidy(job.attempt) and not self._shared)


def _tidy(attempt: Attempt) -> bool:
    """Remove all but the trial's own files. Returns whether there are any."""
    with contextlib.suppress(OSError):
        if attempt.files.is_dir() and any(attempt.files.iterdir()):
            for path in attempt.path.iterdir():
                if path != attempt.files:
                    path.unlink()
            return True
        shutil.rmtree(attempt.path)
        attempt.path.parent.rmdir()
    return False
