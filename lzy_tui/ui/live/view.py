"""The slots above; the score table, the best and the gauge below."""

from textual.geometry import Region

from lzy_tui.study.state import OVER
from lzy_tui.ui.drawing.tiles import Tiling
from lzy_tui.ui.live.best import Best, Leaders
from lzy_tui.ui.live.gauge import GaugePane, gauge_of
from lzy_tui.ui.live.grid import SlotGrid
from lzy_tui.ui.session import Session
from lzy_tui.ui.values.table import ScoreTable
from lzy_tui.ui.view import View

_LEAST_BELOW = 9
_GAUGE_LINES = 5


class LiveView(View):
    TITLE = "Live"

    def __init__(self, session: Session) -> None:
        self._grid, self._leaders, self._table = SlotGrid(session), Leaders(session), ScoreTable(session)
        self._best, self._gauge = Best(session), GaugePane(session)
        super().__init__(session, self._grid, self._leaders, self._table, self._best, self._gauge)

    def tile(self, area: Region) -> Tiling:
        session, names = self.session, len(self.session.arena.scope.tuned)
        most = max(area.height * 43 // 100, min(_LEAST_BELOW, area.height // 2 + 1))
        wanted = max(_LEAST_BELOW + 3 * (area.height > 28), 2 * names + 2 if 2 * names + 2 <= most else names + 2)
        above, below = area.split_horizontal(area.height - min(wanted, most))
        over = session.view.state.phase in OVER and not session.glance.live
        gauge, wide = gauge_of(session), area.width >= 170
        side = 64 if wide and gauge else 28 if area.width < 100 else 36
        table, beside = below.split_vertical(max(0, area.width - side))
        tiles: Tiling = {self._leaders if over else self._grid: above, self._table: table, self._best: beside}
        if gauge:
            lines = _GAUGE_LINES - (beside.height <= _LEAST_BELOW)
            cut = beside.split_vertical(side // 2) if wide else beside.split_horizontal(max(0, beside.height - lines))
            tiles[self._best], tiles[self._gauge] = cut
        return tiles
