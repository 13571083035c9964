"""The score table with room for every figure, over a plot of the parameter under the cursor."""

from textual.geometry import Region

from lzy_tui.ui.drawing.tiles import Tiling
from lzy_tui.ui.plots.kinds import Against, Importance
from lzy_tui.ui.session import Session
from lzy_tui.ui.values.table import ScoreTable
from lzy_tui.ui.view import View

_LEAST_PLOT = 10


class ValuesView(View):
    TITLE = "Values"

    def __init__(self, session: Session) -> None:
        self._table = ScoreTable(session, least_depth=2)
        self._against, self._importance = Against(session, self._table.parameter), Importance(session)
        super().__init__(session, self._table, self._against, self._importance)

    def tile(self, area: Region) -> Tiling:
        names = max(1, len(self.session.arena.scope.tuned))
        wanted = [depth * names + 2 for depth in (3, 2) if depth * names + 2 + _LEAST_PLOT <= area.height]
        if not wanted and area.height < 40:
            return {self._table: area}
        table, below = area.split_horizontal(wanted[0] if wanted else area.height * 2 // 3)
        if area.width < 100:
            return {self._table: table, self._against: below}
        against, importance = below.split_vertical(area.width * 2 // 3)
        return {self._table: table, self._against: against, self._importance: importance}
