"""The temperature, the cooling so far, and the last move."""

import math

from lzy_tui.study.gauge import Gauge
from lzy_tui.ui.drawing.lines import Line, first_fit, labelled, wrap
from lzy_tui.ui.drawing.marks import bar, columns
from lzy_tui.ui.panes import Pane
from lzy_tui.ui.session import Session

_TINY = 1e-300


def gauge_of(session: Session) -> tuple[str, Gauge] | None:
    """Of the first contender in the chosen arena that anneals."""
    standings = ((each.name, session.view.state.standings.get(each.name)) for each in session.arena.contenders)
    return next(((name, standing.gauge) for name, standing in standings if standing and standing.gauge), None)


class GaugePane(Pane):
    def draw(self, width: int, height: int) -> list[Line]:
        if not (found := gauge_of(self.session)):
            return []
        (name, gauge), inner, room = found, width - 4, height - 2
        # Cooling is by a ratio, so the scale is logarithmic.
        floor, now, first, *history = (
            math.log(max(_TINY, each)) for each in (gauge.floor, gauge.temperature, gauge.first, *gauge.history)
        )
        share = (now - floor) / (max(first, now) - floor) if max(first, now) > floor else 0
        word, look = ("hot", "bad") if share > 0.66 else ("warm", "warn") if share > 0.33 else ("cold", "primary")
        body = [[*bar(share, inner - 5, look), (f" {word:>4}", look)]]
        move: list[Line] = [[("no move yet", "muted")]]
        if gauge.move:
            mark = ("✓ taken", "good") if gauge.taken else ("✗ refused", "warn")
            move = labelled(mark, wrap(gauge.move, inner - len(mark[0]) - 1), len(mark[0]) + 1)[: 1 + room // 4]
        stage = wrap(gauge.stage, inner, "muted")[:2] if room > 3 else []
        if (left := room - 1 - len(move) - len(stage)) > 0:
            cooling = [each for each in history or [now] for _ in range(max(1, inner // max(1, len(history))))]
            chart: list[Line] = [
                [(row, look)] for row in columns(cooling, inner, left - 2 * (left > 5), min(floor, now))
            ]
            body += [[], *chart, []] if left > 5 else chart
        title = f"Temperature of {name}" if self.session.view.plan.war and width > 34 else "Temperature"
        keys = [[("<", "primary"), (" cool  ", "muted"), (">", "primary"), (" reheat", "muted")], []]
        bottom = [] if stage or width < 36 else [(gauge.stage, "muted")], first_fit(keys, inner)
        return self.framed(body + move + stage, title, [(f"{gauge.temperature:.3g}", f"bold {look}")], bottom)
