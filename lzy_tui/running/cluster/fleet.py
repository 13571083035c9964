"""The workers that we start: each is started again when it ends, for as long as it is wanted."""

import asyncio
import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

_FAILURES = 2
"""A member that has failed this often in a row to join is not waited for."""
_LONGEST_PAUSE_SECONDS = 60.0


@dataclass
class Member:
    name: str
    worker: str = ""
    """Dask's name for its present worker."""
    joined: bool = False
    waiting: str = "starting"
    """What it does until it has joined."""
    trouble: str = ""
    """Why its last worker ended."""
    failures: int = 0
    lost: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def failing(self) -> bool:
        return not self.joined and self.failures >= _FAILURES


class Launcher(Protocol):
    advice: str
    """What to try if no worker starts."""

    async def run(self, member: Member) -> str:
        """Start `member.worker` and return why it ended. When cancelled, leave nothing behind."""


class Fleet:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self.members: dict[str, Member] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._leaving: set[asyncio.Task[None]] = set()
        self._serial = itertools.count(1)

    def keep(self, names: Sequence[str]) -> None:
        """Start these members, and release all others."""
        for name in self.members.keys() - set(names):
            del self.members[name]
            task = self._tasks.pop(name)
            task.cancel()
            self._leaving.add(task)
            task.add_done_callback(self._leaving.discard)
        for name in names:
            if name not in self.members:
                self.members[name] = Member(name)
                self._tasks[name] = asyncio.create_task(self._supervise(self.members[name]))
            elif self._tasks[name].done():
                self._tasks[name].result()

    def resize(self, count: int, busy: Collection[str]) -> None:
        """For members that are all alike. Those that have not joined go first, and `busy` workers only when idle."""
        ranked = sorted(self.members.values(), key=lambda member: (member.worker not in busy, not member.joined))
        names = [member.name for at, member in enumerate(ranked) if at < count or member.worker in busy]
        fresh = (name for number in itertools.count(1) if (name := f"job-{number}") not in self.members)
        self.keep([*names, *itertools.islice(fresh, max(0, count - len(names)))])

    def member_of(self, worker: str) -> Member | None:
        return next((member for member in self.members.values() if member.worker == worker), None)

    async def release(self) -> None:
        self.keep(())
        await asyncio.gather(*self._leaving, return_exceptions=True)

    async def _supervise(self, member: Member) -> None:
        while True:
            member.worker, member.lost = f"{member.name}.{next(self._serial)}", asyncio.Event()
            running, lost = asyncio.create_task(self._launcher.run(member)), asyncio.create_task(member.lost.wait())
            try:
                await asyncio.wait([running, lost], return_when=asyncio.FIRST_COMPLETED)
            finally:
                lost.cancel()
                running.cancel()
                await _finish(running)
            if member.joined:
                member.joined, member.failures, member.trouble = False, 0, ""
            else:
                member.failures += 1
                member.trouble = "its worker was lost" if running.cancelled() else running.result()
            member.worker, member.waiting = "", "starting"
            await asyncio.sleep(min(_LONGEST_PAUSE_SECONDS, 2 ** min(member.failures, 10) / 2))


async def _finish(task: asyncio.Task[str]) -> None:
    """Let a launcher clear up, even if we are cancelled meanwhile: else a job would stay in its queue."""
    try:
        await asyncio.wait([task])
    finally:
        if not task.done():
            await asyncio.wait([task])
