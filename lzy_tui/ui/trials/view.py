"""The list of trials, over the facts and the curve of the one under the cursor."""

from typing import ClassVar

from textual.geometry import Region

from lzy_tui.study.trial import Trial
from lzy_tui.ui.drawing.canvas import Keys, key
from lzy_tui.ui.drawing.tiles import Tiling
from lzy_tui.ui.plots.kinds import Curves
from lzy_tui.ui.session import Session
from lzy_tui.ui.trials.comparison import Comparison
from lzy_tui.ui.trials.facts import Facts
from lzy_tui.ui.trials.table import TrialTable
from lzy_tui.ui.view import View


class TrialsView(View):
    TITLE = "Trials"
    BINDINGS: ClassVar[Keys] = [key("d", "compare_with_best", "compare", "Compare trials with the best one")]

    def __init__(self, session: Session) -> None:
        self._table = table = TrialTable(session)
        self._facts, self._curves = Facts(session, lambda: table.trial, brief=True), Curves(session, self._compared)
        self._comparison = Comparison(session, self._compared)
        super().__init__(session, table, self._facts, self._comparison, self._curves)

    def _compared(self) -> list[Trial]:
        """The trial under the cursor, then the marked one if that is another."""
        numbers = dict.fromkeys((self._table.row, self._table.marked)) if self._table.row else ()
        return [self.session.ledger.attempts[number] for number in numbers if number]

    def action_compare_with_best(self) -> None:
        if best := self.session.glance.best:
            self._table.marked = None if self._table.marked == best.number else best.number
            self.session.changed()
        else:
            self.session.say("There is no best trial yet. Space marks any trial, to compare others with it.", bad=True)

    def tile(self, area: Region) -> Tiling:
        comparing = len(self._compared()) == 2
        table, below = area.split_horizontal(area.height - max(area.height * 2 // 5, 10 * bool(self._table.marked)))
        facts, curves = below.split_vertical(area.width if area.width < 100 else area.width * 11 // 20)
        return {self._table: table, self._comparison if comparing else self._facts: facts, self._curves: curves}
