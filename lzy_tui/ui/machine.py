"""The Machine view: every slot on one line, and the GPUs."""

import time
from collections.abc import Callable
from typing import ClassVar

from textual.geometry import Region
from textual.widget import Widget

from lzy_tui.report.slots import slot_count, why_empty
from lzy_tui.report.words import time_text
from lzy_tui.running.gpus import Gpu
from lzy_tui.study.lock import HOST
from lzy_tui.study.trial import Trial
from lzy_tui.ui.drawing.canvas import Keys, key
from lzy_tui.ui.drawing.lines import Line, centred, joined
from lzy_tui.ui.drawing.marks import bar, bytes_text, lined_up, status_word
from lzy_tui.ui.drawing.tiles import Tiling
from lzy_tui.ui.live.slot import value_parts
from lzy_tui.ui.session import Session
from lzy_tui.ui.table import Column, Table
from lzy_tui.ui.view import View


class SlotTable(Table[int]):
    TICKS = True

    @property
    def trial(self) -> Trial | None:
        return next((trial for trial in self.session.glance.live if trial.slot == self.row), None)

    def draw(self, width: int, height: int) -> list[Line]:
        glance, usage = self.session.glance, self.session.readings.result.usage.values()
        self.take_rows(range(1, slot_count(glance) + 1))
        usable = f"{glance.state.usable} of {glance.state.slots} usable"
        sharing = ("cooperating", "good") if glance.plan.settings.cooperate else ("not cooperating", "muted")
        cores, memory = sum(each.cores or 0 for each in usage), sum(each.memory for each in usage)
        total = [(f"trials here use {cores:.1f} cores and {bytes_text(memory)}", "muted")] * bool(usage)
        body = self.table_lines(self._columns(), width - 4, height - 2)
        return self.framed(body, "Slots", [(f"{usable}, ", "muted"), sharing], (total, self.position()))

    def _columns(self) -> list[Column[int]]:
        session, glance, now = self.session, self.session.glance, time.time()
        trials, usage = {trial.slot: trial for trial in glance.live}, session.readings.result.usage

        def column(title: str, text: Callable[[Trial], str], look: str = "", right: bool = True) -> Column[int]:
            return Column(title, lambda slot: [(text(trials[slot]), look)] if slot in trials else [], right)

        def cpu(trial: Trial) -> str:
            return f"{used.cores:.0%}" if (used := usage.get(trial.number)) and used.cores is not None else ""

        def state(slot: int) -> Line:
            if slot not in trials:
                return [("empty", "muted")]
            return [("stuck?", "bold warn") if session.worry(trials[slot], now) else status_word(trials[slot].status)]

        def values(slot: int) -> Line:
            if slot not in trials:
                return [(why_empty(glance, slot), "muted")]
            return joined(value_parts(glance, trials[slot]))

        away = glance.plan.settings.cluster or any(trial.host not in ("", HOST) for trial in glance.live)
        return [
            Column("slot", lambda slot: [(str(slot), "bold")], True),
            *[column("host", lambda trial: trial.host, "accent", right=False)] * bool(away),
            column("id", lambda trial: trial.short, "muted", right=False),
            Column("status", state),
            column("score", lambda t: lined_up(glance.plan.goal.shown(t), glance.state.headline.score), "bold"),
            column("time", lambda trial: time_text(trial.age(now))),
            column("cpu", cpu),
            column("mem", lambda trial: bytes_text(usage[trial.number].memory) if trial.number in usage else ""),
            *[column("gpu", lambda trial: trial.gpus)] * any(trial.gpus for trial in glance.live),
            Column("values", values),
        ]


class GpuTable(Table[str]):
    TICKS = True
    BINDINGS: ClassVar[Keys] = [
        key("d", "drain(True)", "drain", "Drain the GPU: it takes no new trial"),
        key("d", "drain(False)", "hand back", "Use a drained GPU again"),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "drain" or (bool(self.row) and (self.row in self.session.view.state.drained) != parameters[0])

    def action_drain(self, drained: bool) -> None:
        if name := self.row:
            self.session.order(lambda: self.session.control.drain(name, drained))

    def draw(self, width: int, height: int) -> list[Line]:
        self.take_rows(self.session.view.state.gpus)
        if not self.rows:
            return self.framed(centred("This study uses no GPU of this machine.", width - 4, height - 2), "GPUs")
        return self.framed(self.table_lines(self._columns(6 if width < 110 else 16), width - 4, height - 2), "GPUs")

    def _columns(self, size: int) -> list[Column[str]]:
        glance, known = self.session.glance, self.session.readings.result.gpus
        here = not glance.engine or glance.engine.host == HOST  # NVML speaks of this machine, which may be another
        gpus = {name: (known.get(name) if here else None) or Gpu(name) for name in self.rows}
        ours = {name: [t.short for t in glance.live if name in t.gpus.split(",")] for name in self.rows}

        def state(name: str) -> Line:
            if name in glance.state.drained:
                return [("draining" if ours[name] else "drained", "warn")]
            return [
                ("in use", "primary") if ours[name] else ("others", "warn") if gpus[name].busy else ("idle", "muted")
            ]

        def use(name: str) -> Line:
            used = gpus[name].use
            return [("-", "muted")] if used is None else [*bar(used / 100, size, "good"), (f" {used:3}%", "")]

        def memory(name: str) -> Line:
            used, total = gpus[name].memory_used, gpus[name].memory_total
            if used is None or not total:
                return [("-", "muted")]
            return [*bar(used / total, size, "accent"), (f" {bytes_text(used):>5}/{bytes_text(total)}", "")]

        return [
            Column("gpu", lambda name: [(name, "bold")], True),
            Column("state", state),
            Column("use", use),
            Column("memory", memory),
            Column("model", lambda name: [(gpus[name].model, "muted")]),
            Column("trials", lambda name: [(" ".join(ours[name]), "muted")]),
        ]


class MachineView(View):
    TITLE = "Machine"

    def __init__(self, session: Session) -> None:
        self._gpus, self._slots = GpuTable(session), SlotTable(session)
        super().__init__(session, self._gpus, self._slots)

    def stops(self) -> list[Widget]:
        return [self._gpus, self._slots] if self.session.view.state.gpus else [self._slots]

    def tile(self, area: Region) -> Tiling:
        gpus, slots = area.split_horizontal(min(area.height // 2, len(self.session.view.state.gpus) + 3))
        return {self._gpus: gpus, self._slots: slots}
