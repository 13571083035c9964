"""Panes, which show a part of the study, and views, which are made of panes."""

from typing import ClassVar

from textual.geometry import Region
from textual.layout import Layout
from textual.widget import Widget

from lzy_tui.study.trial import Trial
from lzy_tui.ui.drawing.canvas import Canvas, Navigable
from lzy_tui.ui.drawing.lines import Line, frame
from lzy_tui.ui.drawing.tiles import Tiles, Tiling
from lzy_tui.ui.session import Session


class Pane(Canvas):
    TICKS: ClassVar[bool] = False
    """It shows a clock, a log or a reading, which move without a change in the store."""
    FOLLOWS: ClassVar[bool] = False
    """It shows what another pane's cursor is at."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._stamp = -1

    @property
    def trial(self) -> Trial | None:
        """What the keys for a trial act on, while this pane has the focus."""
        return None

    @property
    def in_focus(self) -> bool:
        return self.screen.focused is self

    def prepare(self) -> None:
        """Start the chores that the pane needs. Called at every beat while it is shown."""

    def sync(self) -> int:
        self.prepare()
        stamp = self.session.stamp + self.session.moves * self.FOLLOWS
        stale, self._stamp = self._stamp != stamp, stamp
        return self.redraw() if stale or self.TICKS else 0

    def framed(
        self, body: list[Line], title: str, corner: Line | None = None, bottom: tuple[Line, Line] = ([], [])
    ) -> list[Line]:
        focused = self.in_focus
        top = [(title, "bold primary" if focused else "bold")], corner or []
        return frame(body, *self.outer_size, top, bottom, "primary" if focused else "border", focused)


class CursorPane(Pane, Navigable, can_focus=True):
    def moved(self) -> None:
        self._stamp = -1
        self.session.moves += 1
        self.session.show()


class Panel(Widget):
    """Panes, placed by `tile`."""

    BLANK = True  # its panes cover it, so painting it would be wasted

    def __init__(self, session: Session, *parts: Widget) -> None:
        super().__init__(*parts)
        self.session, self.parts, self.tiles = session, parts, Tiles(self.tile)

    @property
    def layout(self) -> Layout:
        return self.tiles

    def tile(self, area: Region) -> Tiling:
        raise NotImplementedError

    def on_resize(self) -> None:
        self.session.changed()

    def sync(self) -> int:
        if (wanted := self.tiles.wanted()) != self.tiles.placed:
            for part in wanted.keys() - self.tiles.placed.keys():
                if isinstance(part, Pane | Panel):
                    part.forget()
            self._clear_arrangement_cache()
            self.refresh(layout=True)
        return sum(part.sync() for part in wanted if isinstance(part, Pane | Panel))

    def forget(self) -> None:
        for part in self.parts:
            if isinstance(part, Pane | Panel):
                part.forget()
