"""The plots: each says what it charts, and when that changes."""

from collections.abc import Callable

from lzy_tui.report.charts import DOTS, against, curves, learning_curves
from lzy_tui.report.plots import Chart, best_so_far
from lzy_tui.study.scope import Parameter
from lzy_tui.study.trial import Trial
from lzy_tui.ui.drawing.lines import Line, cells, centred, fit
from lzy_tui.ui.panes import Pane
from lzy_tui.ui.plots.chart import ChartPane
from lzy_tui.ui.session import Session

type Subject = tuple[str, object, object, Callable[[], Chart]]


class BestSoFar(ChartPane):
    def subject(self) -> Subject:
        return "Best so far", None, self.session.results, lambda: best_so_far(self.session.ledger, DOTS)


class LearningCurves(ChartPane):
    EMPTY = "A curve appears when a trial has printed two scores."

    def subject(self) -> Subject:
        return "Learning curves", None, self.session.news, lambda: learning_curves(self.session.ledger)


class Against(ChartPane):
    def __init__(self, session: Session, parameter: Callable[[], Parameter | None], hint: str = "") -> None:
        super().__init__(session)
        self._parameter, self._hint = parameter, hint

    def corner(self) -> Line:
        return [(self._hint, "muted")] if self._hint else []

    def subject(self) -> Subject:
        arena, parameter, goal = self.session.arena, self._parameter(), self.session.ledger.goal
        if not parameter or parameter not in arena.scope.tuned:
            return "Score against a parameter", None, None, lambda: Chart("", "", [])
        title = f"Score against {parameter.name}"
        return title, (arena, parameter.name), self.session.results, lambda: against(arena, parameter, goal)


class Curves(ChartPane):
    EMPTY = "The scores that a trial prints are drawn here."

    def __init__(self, session: Session, trials: Callable[[], list[Trial]]) -> None:
        super().__init__(session)
        self._trials = trials

    def subject(self) -> Subject:
        trials, best = self._trials(), self.session.glance.best
        stamp = [trial.curve for trial in trials], best and best.number
        title = "Curves" if len(trials) > 1 else "Curve"
        return title, [trial.number for trial in trials], stamp, lambda: curves(self.session.ledger, trials)


class Importance(Pane):
    def draw(self, width: int, height: int) -> list[Line]:
        if not (shares := self.session.importance):
            empty = "Which parameters matter appears once enough trials have ended."
            return self.framed(centred(empty, width - 4, height - 2), "Importance")
        ranked = sorted(shares.items(), key=lambda pair: -pair[1])
        names = min(width // 3, max(cells(name) for name in shares))
        gap: list[Line] = [[]] * (2 * len(ranked) <= height - 2)
        body = list(gap)
        for name, share in ranked:
            whole, eighths = divmod(round(share / ranked[0][1] * (width - names - 11) * 8), 8)
            bar = "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip() if gap else "■" * whole
            body += [[*fit([(name, "")], names), (f" {share:4.0%} ", "muted"), (bar, "accent")], *gap]
        return self.framed(body, "Importance", bottom=([("share of the differences in rank", "muted")], []))
