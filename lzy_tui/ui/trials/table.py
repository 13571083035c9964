"""The list of trials."""

import time
from typing import ClassVar

from lzy_tui.report.listing import VALUE, listed, value_of
from lzy_tui.report.words import time_text
from lzy_tui.study.trial import Trial
from lzy_tui.ui.chores import Chore
from lzy_tui.ui.chrome.dialogs import Prompt
from lzy_tui.ui.drawing.canvas import Keys, key
from lzy_tui.ui.drawing.lines import Line, centred
from lzy_tui.ui.drawing.marks import lined_up, sparkline, status_word
from lzy_tui.ui.session import Session
from lzy_tui.ui.table import Column, SortedTable

_FILTER_HELP = (
    "Every word must hold: a status, part of an ID, a value or a note, or a test such as "
    "lr=0.01, layers>2, score>=0.9 or time<60. A ! before a word turns it round."
)


class TrialTable(SortedTable[int]):
    TICKS = True
    FIXED = 4
    BINDINGS: ClassVar[Keys] = [
        key("slash", "filter", "filter", "Filter the trials"),
        key("escape", "clear", "clear", "Drop the filter and the mark"),
        key("space", "mark", "mark", "Mark a trial, to compare others with it"),
        key("a", "history", "history", "Show or hide earlier attempts, versions and values", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sort = "number"
        self.marked: int | None = None
        self._query, self._history = "", False
        self._listing = Chore(list[int](), session.still, share=0.02, rest=0.2)

    @property
    def trial(self) -> Trial | None:
        return None if self.row is None else self.session.ledger.attempts[self.row]

    def prepare(self) -> None:
        session, choice = self.session, (self._query, self.sort, self.reverse, self._history)
        self.take_rows(session.keep_up(self._listing, choice, session.news, lambda: listed(session.ledger, *choice)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._query or self.marked) if action == "clear" else True

    def action_filter(self) -> None:
        def take(query: str) -> None:
            self._query, self.cursor = query, 0

        self.app.push_screen(Prompt("Filter the trials", _FILTER_HELP, self._query, take))

    def action_clear(self) -> None:
        self._query, self.marked = "", None
        self.moved()

    def action_mark(self) -> None:
        self.marked = None if self.marked == self.row else self.row
        self.moved()

    def action_history(self) -> None:
        self._history = not self._history
        self.moved()

    def draw(self, width: int, height: int) -> list[Line]:
        if self.rows:
            body = self.table_lines(self._columns(width), width - 4, height - 2)
        else:
            empty = "No trial passes the filter. Esc drops it." if self._query else "Trials appear here as they start."
            body = [] if self._listing.working else centred(empty, width - 4, height - 2)
        query = [("filter ", "muted"), (self._query, "bold second")] if self._query else []
        order = [(f"by {self.sort.removeprefix(VALUE)}{', reversed' * self.reverse}", "muted")]
        return self.framed(body, "Every attempt" if self._history else "Trials", query, (order, self.position()))

    def _columns(self, width: int) -> list[Column[int]]:
        ledger, glance, now = self.session.ledger, self.session.glance, time.time()
        trials, best = ledger.attempts, glance.best.number if glance.best else None

        def number(n: int) -> Line:
            mark = ("◆", "second") if n == self.marked else ("★", "best") if n == best else (" ", "")
            return [mark, (f" {n:>{len(str(len(trials)))}}", "muted")]

        def score(n: int) -> Line:
            counts = n in ledger.current and ledger.goal.score(trials[n]) is not None
            look = "bold best" if n == best else "bold" if counts else "muted"
            return [(lined_up(ledger.goal.shown(trials[n]), glance.state.headline.score), look)]

        def value(name: str) -> Column[int]:
            return Column(name, lambda n: [(value_of(trials[n], name) or "", "")], sort=VALUE + name)

        def status(n: int) -> Line:
            return [status_word(trials[n].status), (" old" * (n not in ledger.current), "muted")]

        columns: list[Column[int]] = [
            Column("#", number, True, "number"),
            Column("id", lambda n: [(trials[n].short, "muted")]),
            Column("status", status, sort="status"),
            Column("score", score, True, "score"),
            Column("time", lambda n: [(time_text(trials[n].age(now)), "muted")], True, "time"),
        ]
        if width >= 110:
            columns.append(Column("curve", lambda n: [(sparkline(trials[n].curve.scores, 10), "primary")]))
        if ledger.plan.war:
            columns.append(Column("contender", lambda n: [(trials[n].contender, "accent")], sort="contender"))
        if ledger.plan.settings.repeats > 1 or ledger.plan.confirm:
            columns.append(Column("seed", lambda n: [(str(trials[n].repeat), "muted")], True, "repeat"))
        columns += map(value, dict.fromkeys(p.name for arena in ledger.arenas for p in arena.scope.tuned))
        return [*columns, Column("why", lambda n: [(trials[n].note or trials[n].reason, "muted")])]
