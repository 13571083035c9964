"""The scheduler's workers as they come and go: a line to each, and what they add up to."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from lzy_tui.running.cluster.desk import Supply
from lzy_tui.running.cluster.dispatcher import Dispatcher
from lzy_tui.running.cluster.fleet import Member
from lzy_tui.running.cluster.layout import Kind, Layout
from lzy_tui.running.cluster.line import Line
from lzy_tui.running.cluster.messages import Charter
from lzy_tui.running.cluster.site import Site
from lzy_tui.running.cluster.station import introduce
from lzy_tui.running.local import DEFAULT_SLOTS
from lzy_tui.running.verdict import last_line
from lzy_tui.study.settings import Settings

_ROLL_SECONDS = 0.3
_RETRY_SECONDS = 5.0
_MOST_REASONS = 3


class Roster:
    def __init__(self, site: Site, layout: Layout, dispatcher: Dispatcher, charter: Charter) -> None:
        self._site, self._layout, self._dispatcher, self._charter = site, layout, dispatcher, charter
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._unfit: dict[str, str] = {}
        self._machines: dict[str, str] = {}
        self._ever_usable = False

    @property
    def _members(self) -> list[Member]:
        return list(self._site.fleet.members.values()) if self._site.fleet else []

    async def follow(self) -> None:
        """Until the scheduler is lost."""
        while True:
            try:
                present = await self._site.client.nthreads()
            except Exception:  # as in `Line._call`
                return
            for address, task in list(self._tasks.items()):
                if task.done():
                    self._tasks.pop(address).result()
                elif address not in present:
                    self._tasks.pop(address).cancel()
            for address in present.keys() - self._tasks.keys():
                self._tasks[address] = asyncio.create_task(self._attend(address))
            self._unfit = {address: why for address, why in self._unfit.items() if address in present}
            self._machines = {host: address for host, address in self._machines.items() if address in present}
            await asyncio.sleep(_ROLL_SECONDS)

    async def close(self) -> None:
        """Workers that are not ours go on, so their stations are closed."""
        lines = [] if self._site.fleet else list(self._dispatcher.lines)
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), *(line.close() for line in lines), return_exceptions=True)

    def review(self, settings: Settings) -> Supply:
        """Start or release workers as the settings ask, and say what there is."""
        dispatcher, layout, fleet = self._dispatcher, self._layout, self._site.fleet
        lines, wanted = dispatcher.lines, settings.slots
        if fleet and layout.kind is Kind.QUEUE:
            wanted = wanted or DEFAULT_SLOTS
            busy = {line.worker for line in lines if line.mirrors}
            fleet.resize(math.ceil(wanted / (layout.every_host.slots or 1)), busy)
        elif fleet:
            fleet.keep(layout.members)
        absent = [member for member in self._members if not member.joined]
        # A queue's next node is no likelier to have the program, and may be hours away.
        dispatcher.more_hosts_coming = layout.kind is not Kind.QUEUE and any(not m.failures for m in absent)
        usable = sum(map(dispatcher.usable_of, lines))
        self._ever_usable |= usable > 0
        unseen = (layout.options_of(member.name).slots or 1 for member in absent)
        slots = wanted or sum(map(dispatcher.slots_of, lines)) + sum(unseen)
        reasons = list(dict.fromkeys(filter(None, self._reasons(absent))))
        reason = "; ".join(reasons[:_MOST_REASONS]) + ("; and more" if reasons[_MOST_REASONS:] else "")
        return Supply(slots=slots, usable=usable, reason=reason or self._limit(), hopeless=self._advice_if_hopeless())

    def _limit(self) -> str:
        """Why there are no more slots, when nothing is wrong."""
        if not (lines := self._dispatcher.lines):
            return "the scheduler has no workers"
        for line in lines:
            if line.capacity and line.capacity.gpus and line.capacity.usable < line.capacity.slots:
                return line.capacity.reason
        return "every host's slots are taken (--slots-per-host gives more)"

    def _reasons(self, absent: list[Member]) -> Iterator[str]:
        yield from map(self._dispatcher.trouble_of, self._dispatcher.lines)
        yield from self._unfit.values()
        queue = self._layout.kind is Kind.QUEUE
        yield from (
            member.trouble if queue else f"{member.name}: {member.trouble}" for member in absent if member.trouble
        )
        for waiting, count in Counter(member.waiting for member in absent if not member.trouble).items():
            yield f"{count} {'job' if queue else 'worker'}{' is' if count == 1 else 's are'} {waiting}"
        if any(not (line.capacity or line.refusal) for line in self._dispatcher.lines):
            yield "a worker is joining"

    def _advice_if_hopeless(self) -> str:
        refusing = {line.worker for line in self._dispatcher.lines if line.refusal}
        members = self._members
        if self._ever_usable or not members or not all(m.failing or m.worker in refusing for m in members):
            return ""
        return "--gpus that every host has, or gpus under [hosts.NAME]" if refusing else self._site.advice

    async def _attend(self, address: str) -> None:
        try:
            line = await self._open(address)
        except Exception as error:  # whatever the worker raised, or Dask on the way there
            missing = isinstance(error, ImportError)
            why = "lacks lzy-tui" if missing else f"cannot be used ({last_line(str(error)) or type(error).__name__})"
            self._unfit[address], line = f"the worker at {address} {why}", None
        if not line:
            await asyncio.sleep(_RETRY_SECONDS)
            return
        self._unfit.pop(address, None)
        if member := self._site.fleet and self._site.fleet.member_of(line.worker):
            member.joined = True
        self._dispatcher.join(line)
        try:
            await line.serve(self._dispatcher.hear)
        finally:
            self._dispatcher.lose(line)
            if member and member.worker == line.worker:
                member.lost.set()

    async def _open(self, address: str) -> Line | None:
        """None for a worker that is not wanted."""
        client, fleet = self._site.client, self._site.fleet
        worker, host = (await client.run(introduce, workers=[address]))[address]
        if fleet:
            if not (member := fleet.member_of(worker)):
                return None
            host = host if self._layout.kind is Kind.QUEUE else member.name
        # Several workers of another's cluster may share a machine, whose cores and GPUs must be counted once.
        elif self._machines.setdefault(host, address) != address:
            return None
        options, line = self._layout.options_of(host), Line(client, address, worker, host, self._charter.identity)
        await line.open(
            replace(
                self._charter,
                working_dir=options.working_dir,
                trial_dir=options.trial_dir,
                own_environment=options.environment == "host",
            )
        )
        return line
