"""The temperature, the cooling so far, and the last move."""

import math

from lzy_tui.study.gauge import Gauge
from lzy_tui.ui.drawing.lines import Line, first_fit, length, spread, wrap
from lzy_tui.ui.drawing.marks import bar, trace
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
        keys = [[("<", "primary"), (" cool  ", "muted"), (">", "primary"), (" reheat", "muted")], [("< >", "primary")]]
        verdict = [("✓ taken", "good") if gauge.taken else ("✗ refused", "warn")] * bool(gauge.move)
        said = (gauge.move, "") if gauge.move else ("no move yet", "muted")
        move = wrap(said[0], inner, said[1])[:3] if room > 6 else [[said]]
        stage = wrap(gauge.stage, inner, "muted")[: 2 if room > 6 else room > 3]
        left = room - 1 - len(move) - len(stage)
        if roomy := left > 5:
            body.append(spread([(f"{gauge.floor:.3g}", "muted")], [(f"{gauge.first:.3g}", "muted")], inner - 5))
        if left > 0:
            cooling = trace(history or [now], inner, left - 3 * roomy)
            body += [[]] * roomy + [[(row, look)] for row in cooling] + [[]] * roomy
        title = f"Temperature of {name}" if self.session.view.plan.war and width > 34 else "Temperature"
        bottom = verdict, first_fit(keys, inner - 4 - length(verdict))
        return self.framed(body + stage + move, title, [(f"{gauge.temperature:.3g}", f"bold {look}")], bottom)
