"""The best so far, and the ranking that takes the place of the slots when the study is over."""

from lzy_tui.report.confidence import Spread
from lzy_tui.report.status import best_label
from lzy_tui.report.words import score_text, telling_values, time_text
from lzy_tui.study.trial import Status, Trial
from lzy_tui.ui.drawing.lines import Line, at_most, cells, centred, fit, flow, frame, length, wrap
from lzy_tui.ui.drawing.marks import lined_up, settings_parts, status_word, trace
from lzy_tui.ui.panes import Pane
from lzy_tui.ui.table import Column, Table


class Best(Pane):
    def draw(self, width: int, height: int) -> list[Line]:
        glance, room = self.session.glance, height - 2
        if not (best := glance.best):
            return self.framed(centred("The best values go here.", width - 4, room), "Best")
        values = telling_values(glance.plan, best)
        if len(values) < room:
            names = min(width // 2, max(map(cells, values), default=0)) + 2
            body = [[*fit([(name, "muted")], names), (value, "")] for name, value in values.items()]
        else:
            body = at_most(flow(settings_parts(values), width - 4), room)
        if (spread := self.session.insight.result.leaders.get(best.number)) and spread.runs > 1:
            whole = wrap(str(spread), width - 4, "muted")
            body += whole if len(body + whole) <= room else [[(f"± {score_text(spread.margin, 2)} (95%)", "muted")]]
        if len(best.curve) > 1 and (left := min(8, room - len(body) - 1)) > 1:
            body += [[]] * (room - len(body) - left) + [
                [(row, "best")] for row in trace(best.curve.scores, width - 4, left)
            ]
        top = [("★ Best", "bold best")], [(score_text(glance.state.headline.score), "bold best")]
        label = [(best_label(glance), "muted" if best.status is Status.DONE else "warn")]
        return frame(body, width, height, top, (label, [(best.short, "muted")] * (length(label) + 16 <= width)))


class Leaders(Table[int]):
    FIXED = 3

    @property
    def trial(self) -> Trial | None:
        return None if self.row is None else self.session.ledger.attempts[self.row]

    def draw(self, width: int, height: int) -> list[Line]:
        insight = self.session.insight.result
        self.take_rows(list(insight.leaders))
        if not self.rows:
            empty = "No trial has a score that counts. The Trials view (2) shows why."
            return self.framed(centred(empty, width - 4, height - 2), "Leaders")
        verdict = wrap(insight.verdict, width - 4, "bold")
        body = self.table_lines(self._columns(insight.leaders), width - 4, height - 2 - len(verdict))
        fresh = f"the first {insight.confirmed} are judged on fresh seeds"
        return self.framed(
            verdict + body, "Leaders", bottom=([(fresh, "muted")] * bool(insight.confirmed), self.position())
        )

    def point(self, x: int, y: int) -> None:
        super().point(x, y - len(wrap(self.session.insight.result.verdict, self.outer_size.width - 4)))

    def _columns(self, spreads: dict[int, Spread]) -> list[Column[int]]:
        plan, trials, first = self.session.view.plan, self.session.ledger.attempts, self.rows[0]
        values = {number: telling_values(plan, trials[number]) for number in self.rows}

        def number(score: float | None, look: str = "") -> Line:
            return [(lined_up(score, spreads[first].mean), look)]

        def value(name: str) -> Column[int]:
            return Column(name, lambda n: [(values[n].get(name, ""), "muted" * (n != first and same(n, name)))])

        def same(n: int, name: str) -> bool:
            return values[n].get(name) == values[first].get(name)

        columns: list[Column[int]] = [
            Column("#", lambda n: [("★", "best") if n == first else (str(self.rows.index(n) + 1), "muted")], True),
            Column("id", lambda n: [(trials[n].short, "muted")]),
            Column("score", lambda n: number(spreads[n].mean, "bold best" if n == first else "bold"), True),
        ]
        if any(spread.runs > 1 for spread in spreads.values()):
            columns += [
                Column("± 95%", lambda n: number(spreads[n].margin), True),
                Column("runs", lambda n: [(str(spreads[n].runs), "")], True),
                Column("spread", lambda n: number(spreads[n].deviation, "muted"), True),
                Column("min", lambda n: number(spreads[n].least, "muted"), True),
                Column("max", lambda n: number(spreads[n].most, "muted"), True),
            ]
        if any(trials[n].status is not Status.DONE for n in self.rows):
            columns.append(Column("status", lambda n: [status_word(trials[n].status)]))
        columns.append(Column("time", lambda n: [(time_text(trials[n].seconds), "muted")], True))
        if plan.war:
            columns.append(Column("contender", lambda n: [(trials[n].contender, "accent")]))
        return columns + [value(name) for name in dict.fromkeys(name for own in values.values() for name in own)]
