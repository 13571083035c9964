"""The score table: how each value has done, and keys that change the scope from there."""

from typing import ClassVar

from lzy_tui.report.words import count_text, score_text
from lzy_tui.study.scope import Parameter
from lzy_tui.study.trial import Trial
from lzy_tui.ui.drawing.canvas import Keys, key, window, within
from lzy_tui.ui.drawing.lines import Line, cells, centred, first_fit, fit, length, side_by_side
from lzy_tui.ui.drawing.marks import bar, lined_up
from lzy_tui.ui.live.gauge import gauge_of
from lzy_tui.ui.panes import CursorPane
from lzy_tui.ui.scope import edits
from lzy_tui.ui.session import Session
from lzy_tui.ui.values.rows import Row, Shading, rows_of

_ROOMY = 13
_LEGEND = [("★ best  • running  ", "muted"), ("current", "muted underline")]


class ScoreTable(CursorPane):
    BINDINGS: ClassVar[Keys] = [
        key("w", "widen", "widen", "Widen the parameter's range"),
        key("a", "add", "add value", "Add a value to the parameter"),
        key("i", "pin", "pin", "Pin the parameter to this value"),
    ]

    def __init__(self, session: Session, least_depth: int = 1) -> None:
        super().__init__(session)
        self._least_depth = least_depth
        self._at = self._across = self._top = 0
        self._known: tuple[object, list[Row], Shading] = None, [], Shading({}, None)
        self._spots: list[tuple[range, range, int, int]] = []

    @property
    def _rows(self) -> list[Row]:
        session, table = self.session, self.session.table
        if table and self._known[0] != (stamp := (table, session.results, tuple(session.ledger.live))):
            points = (session.ledger.project(trial, table.arena.scope) for trial in session.glance.live)
            self._known = stamp, *rows_of(table, [point for point in points if point])
        return self._known[1]

    def _cursor(self) -> tuple[Row, str] | None:
        if not (rows := self._rows):
            return None
        row = rows[within(self._at, len(rows))]
        return row, row.values[within(self._across, len(row.values))]

    def parameter(self) -> Parameter | None:
        return cursor[0].parameter if (cursor := self._cursor()) else None

    @property
    def trial(self) -> Trial | None:
        best = cursor[0].cells[cursor[1]].best if (cursor := self._cursor()) else None
        return best.trial if best else None

    def move(self, across: int, down: int) -> None:
        self._at = within(within(self._at, len(self._rows)) + down, len(self._rows))
        if across and (cursor := self._cursor()):
            count = len(cursor[0].values)
            self._across = within(within(self._across, count) + across, count)

    def point(self, x: int, y: int) -> None:
        for xs, ys, at, across in self._spots:
            if x in xs and y in ys:
                self._at, self._across = at, across

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action not in ("widen", "add", "pin"):
            return True
        return bool((parameter := self.parameter()) and (action != "widen" or parameter.numbers))

    def action_widen(self) -> None:
        if cursor := self._cursor():
            row, value = cursor
            upwards = row.edge == "highest" if row.edge else 2 * row.values.index(value) + 1 >= len(row.values)
            edits.widen(self.app, self.session, row.parameter, upwards)

    def action_add(self) -> None:
        if parameter := self.parameter():
            edits.add(self.app, self.session, parameter)

    def action_pin(self) -> None:
        if cursor := self._cursor():
            edits.pin(self.app, self.session, cursor[0].parameter, cursor[1])

    def draw(self, width: int, height: int) -> list[Line]:
        session, rows, room = self.session, self._rows, height - 2
        title = f"Values of {session.arena.contenders[0].name}" if len(session.tables) > 1 else "Values"
        if not rows:
            empty = "Every parameter has one value. Press e to give one more." if session.tables else ""
            return self.framed(centred(empty, width - 4, room), title)
        depth = max(self._least_depth, min(self._least_depth + 1, room // len(rows)))
        shown, self._spots = max(1, room // depth), []
        self._top = window(self._top, within(self._at, len(rows)), shown, len(rows))
        names = min(width // 4, max(4, *(cells(row.parameter.name) for row in rows)))
        body: list[Line] = []
        for at, row in enumerate(rows[self._top : self._top + shown], self._top):
            label = self._label(row, names, depth, width)
            start = 2 + length(label[0])
            body += side_by_side([label, *self._cells(at, start, 1 + len(body), width - 2 - start, depth)])
        more = [(f"{self._top + 1}–{self._top + shown} of {len(rows)}", "muted")] * (shown < len(rows))
        remark = self._remark()
        legend = first_fit([_LEGEND if gauge_of(session) else _LEGEND[:1], []], width - 8 - length(remark))
        return self.framed(body, title, more, (remark, legend))

    def _label(self, row: Row, names: int, depth: int, width: int) -> list[Line]:
        share = self.session.importance.get(row.parameter.name)
        size = 0 if width < 100 else 6
        matter = [] if share is None else [*bar(share, size, "accent"), (f"{share:4.0%}", "muted")]
        edge = {"highest": "↑", "lowest": "↓"}.get(row.edge or "", " ")
        first = [
            *fit([(row.parameter.name, "")], names),
            (f"{edge} " if size else edge, "bold warn"),
            *fit(matter, size + 4),
            (" ", ""),
        ]
        condition = row.parameter.condition
        note = [(f"if {condition.name}={'|'.join(condition.values)}", "italic muted")] if condition else []
        if row.edge:
            note = first_fit(
                [[(text, "italic warn")] for text in (f"{row.edge} is best", "at edge")], length(first) - 1
            )
        return [first, [*fit(note, length(first) - 1), (" ", "")], fit([], length(first))][:depth]

    def _cells(self, at: int, x: int, y: int, room: int, depth: int) -> list[list[Line]]:
        """As many of a row's cells as fit, around the cursor or else around the best value."""
        rows, shading = self._rows, self._known[2]
        row, here = rows[at], self.in_focus and at == within(self._at, len(rows))
        figure = len(lined_up(shading.best, shading.best)) + 1 if depth > 1 else 0
        even = min(_ROOMY, (room + 1) // min(12, max(len(each.values) for each in rows)) - 1)
        layouts = [(row.widths(max(even, figure)), 1), (row.widths(figure), 1), (row.widths(figure), 0)]
        widths, gap = next(
            (each for each in layouts if sum(each[0]) + each[1] * (len(each[0]) - 1) <= room), layouts[2]
        )
        cursor, count = within(self._across, len(row.values)), len(row.values)
        first = last = cursor if here else row.values.index(row.best) if row.best else 0
        left = room + gap - widths[first] - gap - 2 * (sum(widths) > room)
        for step in range(2 * min(count, room)):
            new = last + 1 if step % 2 else first - 1
            if 0 <= new < count and widths[new] + gap <= left:
                first, last, left = min(first, new), max(last, new), left - widths[new] - gap
        found, counted = gauge_of(self.session), min(widths) >= figure + 2
        current = dict(found[1].current).get(row.parameter.name) if found else None
        blocks = [[[("‹", "muted")]] * depth] if first else []
        x += len(blocks)
        for across in range(first, last + 1):
            value = row.values[across]
            mark = "underline " * (value == current) + "reverse" * (here and across == cursor)
            blocks += [
                shading.cell(row, value, widths[across], depth, mark, counted),
                [[(" " * gap * (across < last), "")]] * depth,
            ]
            self._spots.append((range(x, x + widths[across]), range(y, y + depth), at, across))
            x += widths[across] + gap
        return blocks + [[[("›", "muted")]] * depth] * (last < count - 1)

    def _remark(self) -> Line:
        if self.in_focus and (cursor := self._cursor()):
            row, value = cursor
            cell = row.cells[value]
            best = f", best {score_text(cell.best.score)}" if cell.best else ""
            edge = [(f"; the {row.edge} is best: w widens", "warn")] if row.edge else []
            return [
                (f"{row.parameter.name}={value}", "bold"),
                (f" {count_text(cell.trials, 'trial')}{best}", ""),
                *edge,
            ]
        names = ", ".join(row.parameter.name for row in self._rows if row.edge)
        return [(f"best at the edge of its range: {names}", "warn")] if names else []
