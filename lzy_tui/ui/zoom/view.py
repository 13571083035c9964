"""One trial: its log, beside its config and its curve."""

from typing import ClassVar

from textual.geometry import Region

from lzy_tui.study.trial import Trial
from lzy_tui.ui.drawing.canvas import Keys, key
from lzy_tui.ui.drawing.tiles import Tiling
from lzy_tui.ui.plots.kinds import Curves
from lzy_tui.ui.session import Session
from lzy_tui.ui.trials.facts import Facts
from lzy_tui.ui.view import View
from lzy_tui.ui.zoom.log import LogPane


class ZoomView(View):
    TITLE = "Zoom"
    BINDINGS: ClassVar[Keys] = [
        key("escape", "screen.back", "back", "Back to the view before"),
        key("z", "enlarge", "enlarge", "The log alone, or beside the config and the curve"),
    ]

    def __init__(self, session: Session) -> None:
        self._log, self._facts = LogPane(session, self._zoomed), Facts(session, self._zoomed, brief=False)
        self._curve = Curves(session, lambda: [self._zoomed()])
        super().__init__(session, self._log, self._facts, self._curve)
        self._number, self._enlarged = 0, False

    def _zoomed(self) -> Trial:
        return self.session.ledger.attempts[self._number]

    def open(self, trial: Trial) -> None:
        self._number, self.last_focus = trial.number, self._log
        self._log.reset()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "zoom" and super().check_action(action, parameters)

    def action_enlarge(self) -> None:
        self._enlarged = not self._enlarged
        self.session.changed()

    def tile(self, area: Region) -> Tiling:
        if self._enlarged:
            return {self._log: area}
        if area.width < 110:
            log, below = area.split_horizontal(area.height - area.height * 9 // 20)
            facts, curve = below.split_vertical(area.width * 11 // 20)
        else:
            log, beside = area.split_vertical(area.width - max(46, area.width // 3))
            facts, curve = beside.split_horizontal(area.height * 3 // 5)
        return {self._log: log, self._facts: facts, self._curve: curve}
