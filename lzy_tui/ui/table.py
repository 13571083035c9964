"""A table that draws only the rows in sight, however many it has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from lzy_tui.ui.drawing.canvas import Keys, key, window, within
from lzy_tui.ui.drawing.lines import Line, cells, fit, joined, length, shaded
from lzy_tui.ui.panes import CursorPane
from lzy_tui.ui.session import Session

_GAP = 2
_WIDEST = 32


@dataclass(frozen=True)
class Column[T]:
    title: str
    cell: Callable[[T], Line]
    right: bool = False
    sort: str = ""
    """What a table that is sorted by this column is sorted by."""


class Table[T](CursorPane):
    """A row is a name or a number that stays the same as the study goes on, so that the cursor can stay on it."""

    FIXED: ClassVar[int] = 1
    """So many columns stay when the others scroll sideways."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows: Sequence[T] = []
        self.cursor = self._top = self._scrolled = 0
        self.sort, self.reverse = "", False
        self._widths: dict[str, int] = {}
        self._shown: list[Column[T]] = []
        self._more = False

    @property
    def row(self) -> T | None:
        return self.rows[self.cursor] if self.rows else None

    def take_rows(self, rows: Sequence[T]) -> None:
        """The cursor stays on its row, unless it is at the top."""
        if rows is not self.rows:
            row, self.rows = self.row, rows
            self.cursor = rows.index(row) if self.cursor and row in rows else within(self.cursor, len(rows))

    def move(self, across: int, down: int) -> None:
        self.cursor = within(self.cursor + down, len(self.rows))
        self._scrolled = max(0, self._scrolled + min(across, self._more))

    def point(self, x: int, y: int) -> None:
        if y > 1:
            self.cursor = within(self._top + y - 2, len(self.rows))

    def position(self) -> Line:
        sideways = "◂ " * bool(self._scrolled) + "▸ " * self._more
        return [(f"{sideways}{self.cursor + 1:,}/{len(self.rows):,}", "muted")] if self.rows else []

    def table_lines(self, columns: list[Column[T]], width: int, height: int) -> list[Line]:
        self._top = window(self._top, self.cursor, height - 1, len(self.rows))
        rows = self.rows[self._top : self._top + height - 1]
        self._scrolled = within(self._scrolled, len(columns) - self.FIXED)
        self._shown, self._more, room = [], False, width
        drawn: list[list[Line]] = []
        for column in columns[: self.FIXED] + columns[self.FIXED + self._scrolled :]:
            sorting = bool(column.sort) and column.sort == self.sort
            title = column.title + ("▴" if self.reverse else "▾") * sorting
            lines = [[(title, "bold primary" if sorting else "bold muted")], *map(column.cell, rows)]
            # A column only grows, so that the table stands still while it scrolls.
            wide = max(self._widths.get(column.sort or title, 0), cells(title), min(_WIDEST, max(map(length, lines))))
            last = column is columns[-1] and not column.right
            if room < (min(wide, 10) if last else wide) and len(drawn) > self.FIXED:
                self._more = True
                break
            self._widths[column.sort or title] = wide
            drawn.append([fit(line, max(1, room) if last else wide, column.right) for line in lines])
            self._shown.append(column)
            room -= wide + _GAP
        table = [fit(joined(parts, (" " * _GAP, "")), width) for parts in zip(*drawn, strict=True)]
        if rows:
            at = self.cursor - self._top + 1
            table[at] = shaded(table[at], "selected" if self.in_focus else "bold")
        return table


class SortedTable[T](Table[T]):
    BINDINGS: ClassVar[Keys] = [
        key("s", "sort", "sort", "Sort by the next column"),
        key("S", "reverse", "reverse", "Reverse the order", show=False),
    ]

    def action_sort(self) -> None:
        sorts = [column.sort for column in self._shown if column.sort]
        if sorts:
            self._sort_by(sorts[(sorts.index(self.sort) + 1) % len(sorts)] if self.sort in sorts else sorts[0], False)

    def action_reverse(self) -> None:
        self._sort_by(self.sort, not self.reverse)

    def point(self, x: int, y: int) -> None:
        super().point(x, y)
        edge = 2
        for column in self._shown if y == 1 else ():
            edge += self._widths[column.sort or column.title] + _GAP
            if x < edge:
                if column.sort:
                    self._sort_by(column.sort, column.sort == self.sort and not self.reverse)
                break

    def _sort_by(self, sort: str, reverse: bool) -> None:
        self.sort, self.reverse, self.cursor = sort, reverse, 0
        self.moved()
