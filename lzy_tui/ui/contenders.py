"""The Contenders view: how those in a war compare."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from textual.geometry import Region

from lzy_tui.report.contenders import ContenderRow, contender_rows
from lzy_tui.report.words import time_text
from lzy_tui.study.trial import Trial
from lzy_tui.ui.chores import Chore
from lzy_tui.ui.drawing.canvas import Keys, key
from lzy_tui.ui.drawing.lines import Line
from lzy_tui.ui.drawing.marks import bar, lined_up
from lzy_tui.ui.drawing.tiles import Tiling
from lzy_tui.ui.plots.kinds import BestSoFar
from lzy_tui.ui.session import Session
from lzy_tui.ui.table import Column, SortedTable
from lzy_tui.ui.trials.facts import Facts
from lzy_tui.ui.view import View, ZoomIn

_ORDERS: dict[str, Callable[[ContenderRow], Any]] = {
    "name": lambda row: row.name,
    "best": lambda row: -row.best.rank[1] if row.best else math.inf,
    "chance": lambda row: -row.standing.probability,
    "weight": lambda row: -row.standing.weight,
    "time": lambda row: -row.seconds,
    "running": lambda row: -row.running,
    "ended": lambda row: -row.ended,
    "since": lambda row: row.since_improvement,
}


class ContenderTable(SortedTable[str]):
    BINDINGS: ClassVar[Keys] = [
        key("right_square_bracket", "weigh(2)", "more weight", "Double the contender's weight"),
        key("left_square_bracket", "weigh(0.5)", "less", "Halve the contender's weight"),
        key("exclamation_mark", "error", "last error", "Open the contender's last error"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sort = "name"
        self._chore = Chore(dict[str, ContenderRow](), session.still, share=0.02)

    def prepare(self) -> None:
        session, state = self.session, self.session.view.state
        weights = [standing.weight for standing in state.standings.values()]
        stamp = session.news, state, bool(session.glance.live) and int(time.time())
        known = session.keep_up(
            self._chore, weights, stamp, lambda: {r.name: r for r in contender_rows(session.ledger, state, time.time())}
        )
        self.take_rows([row.name for row in sorted(known.values(), key=_ORDERS[self.sort], reverse=self.reverse)])

    def take_rows(self, rows: Sequence[str]) -> None:
        """At the top too, the cursor stays with its contender: a weight must go to the one that was meant."""
        name = self.row
        super().take_rows(rows)
        self.cursor = rows.index(name) if name in rows else self.cursor

    @property
    def _chosen(self) -> ContenderRow | None:
        return self._chore.result.get(self.row or "")

    @property
    def trial(self) -> Trial | None:
        return self._chosen.best.trial if self._chosen and self._chosen.best else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._chosen and self._chosen.last_error) if action == "error" else True

    def action_weigh(self, factor: float) -> None:
        if row := self._chosen:
            weight = max(2**-10, min(2**10, row.standing.weight * factor))
            self.session.order(lambda: self.session.control.weigh(row.name, weight))

    def action_error(self) -> None:
        if self._chosen and self._chosen.last_error:
            self.post_message(ZoomIn(self._chosen.last_error))

    def draw(self, width: int, height: int) -> list[Line]:
        row = self._chosen
        remark: Line = []
        if row and row.standing.out:
            remark = [(f"{row.name} is out: {row.standing.out}", "warn")]
        elif row and row.last_error:
            remark = [("! ", "bold bad"), (row.last_error.note, "bad")]
        body = self.table_lines(self._columns(width), width - 4, height - 2)
        return self.framed(body, "Contenders", bottom=(remark, self.position()))

    def _columns(self, width: int) -> list[Column[str]]:
        rows, glance, size = self._chore.result, self.session.glance, 0 if width < 140 else 10
        leader = glance.best.contender if glance.best else None

        def column(title: str, text: Callable[[ContenderRow], object], look: str = "") -> Column[str]:
            return Column(title, lambda name: [(str(text(rows[name])), look)], True, title * (title in _ORDERS))

        def score(title: str, field: str, look: str) -> Column[str]:
            return column(
                title, lambda row: lined_up(getattr(row.spread, field, None), glance.state.headline.score), look
            )

        def name(name: str) -> Line:
            marks = [(" out", "warn")] * bool(rows[name].standing.out) + [(" !", "bold bad")] * bool(
                rows[name].last_error
            )
            return [("★ " if name == leader else "  ", "best"), (name, "bold"), *marks]

        def share(part: float, look: str) -> Line:
            return [*bar(part, size, look), (f"{part:{5 if size else 4}.0%}", "")]

        spread = [score("± 95%", "margin", "muted"), score("min", "least", "muted"), score("max", "most", "muted")]
        repeated = any(row.spread and row.spread.runs > 1 for row in rows.values())
        return [
            Column("name", name, sort="name"),
            score("best", "mean", "bold"),
            *(spread if repeated else []),
            Column("chance", lambda name: share(rows[name].standing.probability, "primary"), True, "chance"),
            column("weight", lambda row: f"{row.standing.weight:.4g}"),
            column("time", lambda row: time_text(row.seconds)),
            Column("share", lambda name: share(rows[name].share, "accent"), True),
            column("running", lambda row: row.running),
            column("slots", lambda row: row.slots),
            column("ended", lambda row: f"{row.ended:,}"),
            column("since", lambda row: f"{row.since_improvement:,}"),
            Column("strategy", lambda name: [(rows[name].strategy, "muted")]),
        ]


class ContendersView(View):
    TITLE = "Contenders"

    def __init__(self, session: Session) -> None:
        self._table = table = ContenderTable(session)
        self._plot, self._facts = BestSoFar(session), Facts(session, lambda: table.trial, brief=True)
        super().__init__(session, table, self._plot, self._facts)

    @property
    def offered(self) -> bool:
        return self.session.view.plan.war

    def tile(self, area: Region) -> Tiling:
        table, below = area.split_horizontal(min(area.height // 2, len(self.session.view.plan.contenders) + 3))
        plot, facts = below.split_vertical(area.width if area.width < 110 else area.width * 3 // 5)
        return {self._table: table, self._plot: plot, self._facts: facts}
