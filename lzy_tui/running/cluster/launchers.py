"""Starting a worker on this machine, or through ssh."""

import asyncio
import contextlib
import os
import shlex
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from pathlib import Path

from lzy_tui.running.cluster.desk import Desk
from lzy_tui.running.cluster.fleet import Member
from lzy_tui.running.cluster.layout import OPTIONS, Layout
from lzy_tui.running.cluster.network import Invitation
from lzy_tui.running.detached import detach
from lzy_tui.running.scores import plain_text
from lzy_tui.running.verdict import last_line
from lzy_tui.study import records

WORKER = "lzy_tui.running.cluster.worker"
_POLL_SECONDS = 0.2
_LEAVE_SECONDS = 5.0
# Nobody is there to answer a question. These come after the user's own options, since for ssh the first value wins.
_SSH_OPTIONS = ("-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=20", "-o", "ServerAliveInterval=30")


class _Piped(ABC):
    """The worker reads its invitation from a pipe, and ends when that closes: so also when the hub is killed."""

    def __init__(self, desk: Desk, invitation: Invitation) -> None:
        self._desk, self._invitation = desk, invitation

    @abstractmethod
    def _start(self, member: Member, log: Path) -> subprocess.Popen[bytes]: ...

    async def run(self, member: Member) -> str:
        log = self._desk.logs / f"{member.name}.log"
        try:
            start = log.stat().st_size if log.exists() else 0
            process = self._start(member, log)
        except OSError as error:
            return str(error)
        assert process.stdin
        try:
            with contextlib.suppress(BrokenPipeError):
                os.write(process.stdin.fileno(), f"{records.dumps(self._invitation)}\n".encode())
            while process.poll() is None:
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            process.stdin.close()
            deadline = time.monotonic() + _LEAVE_SECONDS
            while process.poll() is None:
                if time.monotonic() > deadline:
                    process.kill()
                await asyncio.sleep(_POLL_SECONDS / 10)
        return last_words(log, start) or f"its worker ended with exit {process.returncode}"


class LocalLauncher(_Piped):
    advice = "read the files in the study's cluster/logs"

    def _start(self, member: Member, log: Path) -> subprocess.Popen[bytes]:
        return detach(WORKER, "--name", member.worker, stdin=subprocess.PIPE, errors=log)


class SshLauncher(_Piped):
    advice = (
        "see that ssh HOST asks for nothing, and that lzy-tui[cluster] is installed there "
        f"(python, ssh_options and host under {OPTIONS})"
    )

    def __init__(self, desk: Desk, invitation: Invitation, layout: Layout) -> None:
        super().__init__(desk, invitation)
        self._layout = layout

    def _start(self, member: Member, log: Path) -> subprocess.Popen[bytes]:
        remote = f"{python_command(self._layout.options_of(member.name).python)} -m {WORKER} --name {member.worker}"
        command = ["ssh", *self._layout.ssh_options, *_SSH_OPTIONS, member.name, remote]
        with log.open("ab") as errors:
            return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors)


async def ssh_destination(layout: Layout, host: str) -> str:
    """The machine behind a name that may be an alias in ~/.ssh/config. `ssh -G` connects to nothing."""
    _, output = await call(["ssh", *layout.ssh_options, "-G", host])
    names = (line.removeprefix("hostname ") for line in output.splitlines() if line.startswith("hostname "))
    return next(names, host.rpartition("@")[2])


def python_command(chosen: str | None) -> str:
    """The user's choice is shell text, so that `~` means the home there. -P: as in `detach`."""
    return f"{chosen or shlex.quote(sys.executable)} -P"


async def call(command: list[str]) -> tuple[int, str]:
    """A short command's exit code, and all that it printed."""
    try:
        done = await asyncio.to_thread(
            subprocess.run, command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return 1, str(error)
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace").strip()


def last_words(log: Path, start: int = 0) -> str:
    try:
        with log.open("rb") as file:
            file.seek(max(start, log.stat().st_size - 4096))
            return last_line(plain_text(file.read()))
    except OSError:
        return ""
