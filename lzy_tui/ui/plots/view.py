"""Four plots at once where there is room, and else one at a time."""

from typing import ClassVar

from textual.geometry import Region
from textual.widget import Widget

from lzy_tui.study.scope import Parameter
from lzy_tui.ui.drawing.canvas import Keys, key
from lzy_tui.ui.drawing.tiles import Tiling
from lzy_tui.ui.plots.kinds import Against, BestSoFar, Importance, LearningCurves
from lzy_tui.ui.session import Session
from lzy_tui.ui.view import View


class PlotsView(View):
    TITLE = "Plots"
    BINDINGS: ClassVar[Keys] = [
        key("down,j", "screen.tab(1)", "next plot", "The next plot"),
        key("up,k", "screen.tab(-1)", "previous plot", "The previous plot", show=False),
        key("right,l", "parameter(1)", "next parameter", "Plot against the next parameter"),
        key("left,h", "parameter(-1)", "previous parameter", "Plot against the previous parameter", show=False),
        key("z", "enlarge", "enlarge", "One plot, or all four"),
    ]

    def __init__(self, session: Session) -> None:
        self._against = Against(session, self._parameter, "← →")
        super().__init__(session, BestSoFar(session), LearningCurves(session), self._against, Importance(session))
        self._parameter_at, self._enlarged = 0, False
        for part in self.parts:
            part.can_focus = True

    def _parameter(self) -> Parameter | None:
        tuned = self.session.arena.scope.tuned
        return tuned[self._parameter_at % len(tuned)] if tuned else None

    def stops(self) -> list[Widget]:
        return list(self.parts)

    def tile(self, area: Region) -> Tiling:
        if self._enlarged or area.width < 100 or area.height < 24:
            return {self.last_focus or self.parts[0]: area}
        return dict(zip(self.parts, area.split(area.width // 2, area.height // 2), strict=True))

    def action_parameter(self, step: int) -> None:
        self._parameter_at += step * (self._against in self.tiles.placed)
        self.focus_on(self._against)

    def action_enlarge(self) -> None:
        self._enlarged = not self._enlarged
        self.session.changed()
