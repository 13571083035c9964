"""Giving jobs to the hosts that have room, and taking in what becomes of them."""

import contextlib
import math
import time
from collections import defaultdict
from dataclasses import dataclass, replace

from lzy_tui.running.cluster.desk import Desk
from lzy_tui.running.cluster.lacks import what_is_lacking
from lzy_tui.running.cluster.layout import Kind, Layout
from lzy_tui.running.cluster.line import Line
from lzy_tui.running.cluster.messages import Chunk, News, Order, Terms, Update
from lzy_tui.running.cluster.mirror import Mirror
from lzy_tui.study.attempt import Orders
from lzy_tui.study.settings import MAX_SLOTS, Settings
from lzy_tui.study.trial import LIVE, Report, Status

_WAITING = Report(Status.RUNNING, note="waiting for a host")
_FIRST_BAR_SECONDS, _LONGEST_BAR_SECONDS = 30.0, 600.0


@dataclass(frozen=True)
class _Bar:
    """Keeps trials off a host that lacks something, for a while: the user may yet copy it there."""

    why: str
    seconds: float
    until: float


class Dispatcher:
    def __init__(self, desk: Desk, layout: Layout, settings: Settings) -> None:
        self._desk, self._layout, self._settings = desk, layout, settings
        self.lines: list[Line] = []
        self.more_hosts_coming = False
        self._mirrors: list[Mirror] = []
        self._waiting: list[Mirror] = []
        self._bars: dict[str, _Bar] = {}
        self._lost: defaultdict[str, list[str]] = defaultdict(list)

    @property
    def idle(self) -> bool:
        return not self._mirrors

    def join(self, line: Line) -> None:
        self.lines.append(line)
        line.instruct(self._terms(line), lost=tuple(self._lost.pop(line.host, ())))

    def lose(self, line: Line) -> None:
        self.lines.remove(line)
        note = f"its worker on {line.host} was lost"
        for mirror in line.mirrors.values():
            self._lost[line.host] += filter(None, [mirror.folder])
            # Any number for the keeper makes it a loss to the engine, which gives up on values that kill their hosts.
            mirror.tell(replace(mirror.report, status=Status.INTERRUPTED, note=note, keeper=mirror.report.keeper or -1))

    def take_jobs(self) -> None:
        with contextlib.suppress(OSError):  # a full disk: the job stays posted
            for job in self._desk.posted():
                if mirror := Mirror.claim(job, self._desk):
                    self._mirrors.append(mirror)
                    self._waiting.append(mirror)
                self._desk.accept(job)
        self._place()

    def review(self, settings: Settings) -> None:
        """Pass on what has changed in the settings, and in the orders that lie in the attempts' folders."""
        self._settings = settings
        for line in self.lines:
            line.instruct(self._terms(line), orders=tuple(_new_orders(list(line.mirrors.values()))))
        for mirror in list(self._waiting):
            if status := mirror.orders().end:
                self._waiting.remove(mirror)
                mirror.tell(Report(status, note="it was still waiting for a host"))
        for mirror in self._mirrors:
            mirror.keep()
        self._mirrors = [mirror for mirror in self._mirrors if not mirror.closed]

    def hear(self, line: Line, news: News, chunks: list[Chunk]) -> None:
        for number, at, data in chunks:
            line.mirrors[number].write_log(at, data)
        for update in news.updates:
            mirror = line.mirrors[update.number]
            mirror.locate(update.folder)
            if update.report and update.report.status in LIVE:
                mirror.tell(replace(update.report, host=line.host))
            elif update.report:
                self._conclude(line, update, replace(update.report, host=line.host))

    def slots_of(self, line: Line) -> int:
        """How many trials the host is meant to run at once."""
        if not (capacity := line.capacity):
            return 0
        if not self._takes_a_share(line):
            return capacity.slots
        if capacity.gpus:
            return len(capacity.gpus) * self._settings.trials_per_gpu
        return self._share()

    def usable_of(self, line: Line) -> int:
        if not line.capacity or line.quiet or self._bar(line):
            return 0
        return min(self.slots_of(line), line.capacity.usable)

    def trouble_of(self, line: Line) -> str:
        """Why the host runs fewer trials than it is meant to."""
        if bar := self._bar(line):
            return f"{line.host} {bar.why}"
        if line.quiet:
            return f"{line.host} does not answer"
        if line.capacity and line.capacity.usable < self.slots_of(line):
            return f"{line.host}: {line.capacity.reason}"
        return line.refusal and f"{line.host}: {line.refusal}"

    def _takes_a_share(self, line: Line) -> bool:
        """Whether -pc decides its slots: one for each GPU if it has any, else an equal share."""
        given = self._layout.options_of(line.host).slots
        return bool(self._settings.slots and not given and self._layout.kind in (Kind.SSH, Kind.ADDRESS))

    def _share(self) -> int:
        return math.ceil((self._settings.slots or 1) / (len(self._layout.members) or len(self.lines)))

    def _terms(self, line: Line) -> Terms:
        options, kind = self._layout.options_of(line.host), self._layout.kind
        slots = MAX_SLOTS if self._takes_a_share(line) else options.slots
        if not slots and kind in (Kind.LOCAL, Kind.QUEUE):
            slots = self._share() if kind is Kind.LOCAL else 1
        return Terms(slots, options.gpus or self._settings.gpus, self._settings.trials_per_gpu)

    def _bar(self, line: Line) -> _Bar | None:
        bar = self._bars.get(line.host)
        return bar if bar and time.monotonic() < bar.until else None

    def _room(self, line: Line) -> int:
        return self.usable_of(line) - sum(mirror.job.width for mirror in line.mirrors.values())

    def _place(self) -> None:
        for mirror in list(self._waiting):
            untried = [line for line in self.lines if line.host not in mirror.lacking and not line.refusal]
            if mirror.lacking and not self.more_hosts_coming and all(map(self._bar, untried)):
                self._give_up(mirror)
                continue
            # A trial that is wider than a whole host gets the whole host.
            fits = [line for line in untried if self._room(line) >= min(mirror.job.width, self.usable_of(line)) > 0]
            if fits:
                self._send(mirror, max(fits, key=lambda line: self._room(line) / self.usable_of(line)))
            elif mirror.report.note != _WAITING.note:
                mirror.tell(_WAITING)

    def _send(self, mirror: Mirror, line: Line) -> None:
        self._waiting.remove(mirror)
        line.mirrors[mirror.job.number], mirror.told = mirror, Orders()
        # Local workers all share this machine's cores.
        job = mirror.job if self._layout.kind is Kind.LOCAL else replace(mirror.job, slots=self.slots_of(line))
        line.instruct(jobs=(job,))
        mirror.tell(Report(Status.RUNNING, host=line.host))

    def _conclude(self, line: Line, update: Update, report: Report) -> None:
        mirror = line.mirrors.pop(update.number)
        if not (why := what_is_lacking(report, update.absent, mirror.job.directory)):
            if update.kept:
                mirror.point_to(line.host)
            mirror.tell(report)
            return
        if not self._bar(line):
            earlier = self._bars.get(line.host)
            seconds = min(2 * earlier.seconds, _LONGEST_BAR_SECONDS) if earlier else _FIRST_BAR_SECONDS
            self._bars[line.host] = _Bar(why, seconds, time.monotonic() + seconds)
        mirror.lacking[line.host] = replace(report, status=Status.FAILED, exit_code=127, note=f"{line.host} {why}")
        self._waiting.insert(0, mirror)
        self._place()

    def _give_up(self, mirror: Mirror) -> None:
        """No host is better than another, so none is barred: the engine's own test of the program takes over."""
        self._waiting.remove(mirror)
        for host in mirror.lacking:
            self._bars.pop(host, None)
        mirror.tell([*mirror.lacking.values()][-1])


def _new_orders(mirrors: list[Mirror]) -> list[Order]:
    news = []
    for mirror in mirrors:
        if (orders := mirror.orders()) != mirror.told:
            mirror.told = orders
            news.append(Order(mirror.job.number, orders))
    return news
