"""Starting a worker as a job of Slurm, PBS, SGE or LSF. dask-jobqueue writes the script and submits it."""

import asyncio
import inspect
import os
import re
import shlex
import shutil
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dask.config
from dask_jobqueue.core import Job
from dask_jobqueue.lsf import LSFJob
from dask_jobqueue.pbs import PBSJob
from dask_jobqueue.sge import SGEJob
from dask_jobqueue.slurm import SLURMJob

from lzy_tui.running.cluster.desk import Desk
from lzy_tui.running.cluster.fleet import Member
from lzy_tui.running.cluster.launchers import WORKER, call, last_words, python_command
from lzy_tui.running.cluster.layout import OPTIONS, Layout
from lzy_tui.running.cluster.network import Invitation
from lzy_tui.running.verdict import last_line
from lzy_tui.study import checks, records
from lzy_tui.study.errors import InputError

_FIRST_LOOK_SECONDS, _RAREST_LOOK_SECONDS = 1.0, 30.0
_OURS = {"self", "scheduler", "name", "processes", "nanny", "protocol", "security", "extra", "log_directory"}
_OURS |= {"worker_command", "worker_extra_args", "death_timeout", "local_directory", "base_class_kwargs"}
_NEEDED = {"cores": 4, "memory": "16GB", "walltime": "12:00:00"}
_LISTS = ("job_script_prologue", "job_extra_directives", "job_directives_skip")


@dataclass(frozen=True)
class _Queue:
    job: Any
    status: tuple[str, ...]
    """Asks after one job, which dask-jobqueue never does: it would wait for ever for one that died at its start."""
    gone: str
    """How the answer says that the job is over."""
    state: str
    """Finds in the answer what the job waits for."""


_QUEUES = {
    "slurm": _Queue(SLURMJob, ("squeue", "-h", "-o", "%T %r", "-j"), r"\A\Z|Invalid job id", r"PENDING (?!None)(.+)"),
    "pbs": _Queue(PBSJob, ("qstat", "-f"), r"Unknown Job|has finished|job_state = [CF]", r"comment = (.+)"),
    "sge": _Queue(SGEJob, ("qstat", "-j"), r"do not exist", r"error reason.*?:\s+(.+)"),
    "lsf": _Queue(LSFJob, ("bjobs",), r"is not found|\s(DONE|EXIT)\s", r"\s(PSUSP)\s"),
}


def check_queue(layout: Layout) -> None:
    """Raises InputError if no job could be made of the options, or submitted."""
    kind, options = _QUEUES[layout.where].job, layout.queue_options
    known = sorted({*inspect.signature(kind.__init__).parameters, *inspect.signature(Job.__init__).parameters} - _OURS)
    for key, value in options.items():
        if key not in known:
            near = checks.nearest(key, known) or f"one of {', '.join(known)}"
            raise InputError(OPTIONS, f"{key} is not an option of --cluster {layout.where}", near)
        if key in _LISTS and not (isinstance(value, list) and all(isinstance(line, str) for line in value)):
            raise InputError(OPTIONS, f"{key} must be a list of texts", f"{key} = ['first', 'second']")
        if not isinstance(value, str | int | list):
            raise InputError(OPTIONS, f"{key} must be text or a whole number", f"{key} = '{value}'")
    # dask-jobqueue's own walltime is half an hour, within which no longer trial could ever end.
    defaults = dask.config.merge(*dask.config.defaults)["jobqueue"][layout.where]
    needed = [key for key in _NEEDED if key not in options and _configured(layout, key) in (None, defaults[key])]
    if needed:
        fix = f"{', '.join(f'{key} = {_NEEDED[key]!r}' for key in needed)} under {OPTIONS} in the settings file"
        raise InputError(f"--cluster {layout.where}", f"a job needs its {', '.join(needed)}", fix)
    try:
        _job(layout, "tls://scheduler:1", "worker", None, []).job_script()
    except (TypeError, ValueError, KeyError) as error:
        fix = ", ".join(f"{key} = {example!r}" for key, example in _NEEDED.items())
        raise InputError(OPTIONS, f"dask-jobqueue refuses them ({error})", fix) from None
    if not shutil.which(kind.submit_command):
        fix = "start lzy-tui on a machine from which jobs are submitted"
        raise InputError(f"--cluster {layout.where}", f"{kind.submit_command} is not on the PATH", fix)


def configured_interface(layout: Layout) -> str | None:
    """From the user's own jobqueue.yaml."""
    return None if layout.host else layout.interface or _configured(layout, "interface")


def _configured(layout: Layout, key: str) -> Any:
    return dask.config.get(f"jobqueue.{layout.queue_options.get('config_name', layout.where)}.{key}", None)


def _job(layout: Layout, address: str, name: str, logs: Path | None, redirections: list[str]) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return _QUEUES[layout.where].job(
            address,
            name=name,
            processes=1,
            python=python_command(layout.every_host.python),
            worker_command=WORKER,
            worker_extra_args=redirections,
            log_directory=logs and str(logs),
            **{"job_name": "lzy-tui", **layout.queue_options},
        )


class QueueLauncher:
    """The key goes in a file, since some queues let anyone read a job's script."""

    def __init__(self, desk: Desk, invitation: Invitation, layout: Layout) -> None:
        self._desk, self._layout, self._address = desk, layout, invitation.address
        self._queue, self._logs = _QUEUES[layout.where], desk.logs
        if layout.shared_temp_directory:
            self._logs = Path(layout.shared_temp_directory).expanduser() / f"lzy-tui-{desk.identity()}"
            self._logs.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.key_file = self._logs / "invitation"
        self.key_file.unlink(missing_ok=True)
        with os.fdopen(os.open(self.key_file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(records.dumps(invitation))
        self.advice = f"check {OPTIONS}, and read the jobs' output in {self._logs}"

    async def run(self, member: Member) -> str:
        job = _job(self._layout, self._address, member.worker, self._logs, ["<", shlex.quote(str(self.key_file))])
        submitting = asyncio.create_task(self._submit(job, member.worker))
        try:
            return await asyncio.shield(submitting) or await self._watch(job.job_id, member)
        finally:
            await submitting
            await asyncio.to_thread(self._desk.cancel_queued, member.worker)

    async def _submit(self, job: Any, worker: str) -> str:
        """Why it could not, if so."""
        try:
            await job.start()
        except (OSError, RuntimeError, ValueError) as error:
            return next(filter(None, str(error).rpartition("stderr:")[2].splitlines()), last_line(str(error)))
        cancel = [*shlex.split(job.cancel_command), job.job_id]
        try:
            self._desk.note_queued(worker, cancel)
        except OSError as error:
            await call(cancel)
            return str(error)
        return ""

    async def _watch(self, job: str, member: Member) -> str:
        """Once it has joined, Dask tells when it is lost."""
        member.waiting, pause = f"in the {self._layout.where} queue", _FIRST_LOOK_SECONDS
        while True:
            await asyncio.sleep(pause)
            pause = min(1.5 * pause, _RAREST_LOOK_SECONDS)
            if member.joined:
                continue
            _, answer = await call([*self._queue.status, job])
            if re.search(self._queue.gone, answer):
                said = [last_words(log) for log in self._logs.iterdir() if re.search(rf"\D{job}\b", log.name)]
                return max(said, key=len, default="") or f"job {job} ended before its worker joined"
            state = re.search(self._queue.state, answer)
            member.waiting = f"in the {self._layout.where} queue" + (f" ({state[1].strip()})" if state else "")
