"""A parameter's row of the score table: its values as cells, shaded by their best scores."""

from dataclasses import dataclass

from lzy_tui.report.charts import ordered_values
from lzy_tui.report.values import Cell, ValueTable
from lzy_tui.study.scope import Parameter
from lzy_tui.ui.drawing.lines import Line, cells, clip, length
from lzy_tui.ui.drawing.marks import lined_up
from lzy_tui.ui.themes import SHADES

_WIDEST = 20


@dataclass(frozen=True)
class Row:
    parameter: Parameter
    values: list[str]
    cells: dict[str, Cell]
    best: str | None
    edge: str | None
    running: set[str]

    def widths(self, least: int) -> list[int]:
        return [max(least, min(_WIDEST, cells(value) + 2)) for value in self.values]


@dataclass(frozen=True)
class Shading:
    looks: dict[float, str]
    """By score."""
    best: float | None

    def cell(self, row: Row, value: str, width: int, depth: int, mark: str, counted: bool) -> list[Line]:
        """`depth` lines: the value, then its best score, then its trials, which follow the score if `counted`.

        `mark` is added to the value's look."""
        cell = row.cells[value]
        score = cell.best.score if cell.best else None
        look = "muted" if score is None else self.looks.get(score, "")
        look = "bold reverse" if "reverse" in mark else look
        before, after = "★" if value == row.best else " ", "•" if value in row.running else " "
        name = clip([(value, f"{look} {mark} {'bold' * (value == row.best)}")], width - 2)
        figure, count = lined_up(score, self.best) if cell.best else "", f"×{cell.trials}" * bool(cell.trials)
        if depth == 2 and counted and len(figure + count) <= width:
            figure = f"{figure}{' ' * (len(figure + count) < width)}{count}".strip()
        lines = [
            [(before, look), *name, (after, look)],
            [(figure, look)],
            [(count, look)],
        ]
        return [_centred(line, width, look) for line in lines[:depth]]


def rows_of(table: ValueTable, running: list[tuple[str, ...]]) -> tuple[list[Row], Shading]:
    """`running` are the points of the arena that are in a slot."""
    scope, rows = table.arena.scope, []
    for parameter in scope.tuned:
        name, axis = parameter.name, scope.axis[parameter.name]
        busy = {point[axis] for point in running if scope.active(point, axis)}
        rows.append(
            Row(
                parameter,
                ordered_values(parameter),
                table.cells[name],
                table.best_value(name),
                table.edge(parameter),
                busy,
            )
        )
    bests = {cell.best for row in rows for cell in row.cells.values() if cell.best}
    # By rank: the best scores of a search lie close together, and a linear scale would give them all one shade.
    scores = list(dict.fromkeys(e.score for e in sorted(bests, key=lambda e: e.rank) if e.score is not None))
    looks = {score: f"shade{at * (SHADES - 1) // max(1, len(scores) - 1)}" for at, score in enumerate(scores)}
    return rows, Shading(looks | dict.fromkeys(scores[-1:], f"shade{SHADES - 1}"), scores[-1] if scores else None)


def _centred(line: Line, width: int, look: str) -> Line:
    line = clip(line, width)
    room = width - length(line)
    return [(" " * (room // 2), look), *line, (" " * (room - room // 2), look)]
