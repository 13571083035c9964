"""A pane with a plot in it. plotext draws on a thread, and the pane shows the last that it drew."""

from collections.abc import Callable
from dataclasses import dataclass, field

from lzy_tui.report.charts import without_outliers
from lzy_tui.report.plots import Chart, as_text, colours_of
from lzy_tui.study.trial import Goal
from lzy_tui.ui.chores import Chore
from lzy_tui.ui.drawing.ansi import colour_look, coloured
from lzy_tui.ui.drawing.lines import Line, centred, joined
from lzy_tui.ui.panes import Pane
from lzy_tui.ui.session import Session


@dataclass(frozen=True)
class Picture:
    lines: list[Line] = field(default_factory=list)
    legend: Line = field(default_factory=list)
    x_label: str = ""


def picture(chart: Chart, goal: Goal, width: int, height: int) -> Picture:
    if not chart.series or width < 12 or height < 4:
        return Picture()
    text = as_text(without_outliers(chart, goal), width, height, colour=True, bare=True)
    lines = [[(piece, look or "muted") for piece, look in coloured(line.encode())] for line in text.splitlines()]
    keys = {
        series.label: [("━ " if series.joined else f"{series.dot} ", colour_look(colour)), (series.label, "muted")]
        for series, colour in zip(chart.series, colours_of(chart), strict=True)
    }
    return Picture(lines, joined(keys.values(), ("  ", "")), chart.x_label)


class ChartPane(Pane):
    EMPTY = "The plot appears with the first score."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chore: Chore[Picture | None] = Chore(None, session.still, share=0.015, rest=1)

    def subject(self) -> tuple[str, object, object, Callable[[], Chart]]:
        """The title, what the user chose to see, what changes when its data does, and how to chart it."""
        raise NotImplementedError

    def prepare(self) -> None:
        (width, height), goal, (_, choice, stamp, chart) = self.outer_size, self.session.ledger.goal, self.subject()
        if width:
            self.session.keep_up(
                self._chore, (choice, width, height), stamp, lambda: picture(chart(), goal, width - 4, height - 2)
            )

    def on_resize(self) -> None:
        self.prepare()

    def corner(self) -> Line:
        return []

    def draw(self, width: int, height: int) -> list[Line]:
        drawn = self._chore.result or Picture()
        body = drawn.lines or (centred(self.EMPTY, width - 4, height - 2) if self._chore.result else [])
        x_label = [(drawn.x_label, "muted")] if drawn.x_label and width > 48 else []
        return self.framed(body, self.subject()[0], self.corner(), (drawn.legend, x_label))
