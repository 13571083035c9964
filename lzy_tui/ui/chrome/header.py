"""The two lines at the top: how the study stands, and the views."""

import time
from collections.abc import Callable

from textual import events

from lzy_tui.report.outlook import outlook
from lzy_tui.report.status import best_label, condition
from lzy_tui.report.words import score_text, time_text
from lzy_tui.study.lock import HOST
from lzy_tui.study.state import Phase
from lzy_tui.study.trial import BROKEN, Status
from lzy_tui.ui.drawing.lines import Line, first_fit, joined, length, spread
from lzy_tui.ui.drawing.marks import STATUS_LOOKS, bar
from lzy_tui.ui.panes import Pane
from lzy_tui.ui.session import Session

_CONDITIONS: dict[str, str] = {
    Phase.RUNNING: "good",
    Phase.PAUSED: "second",
    Phase.FROZEN: "second",
    Phase.ENDED: "primary",
    Phase.STOPPED: "warn",
    Phase.HOLDING: "warn",
}
_GAP = ("  ", "")


def condition_look(word: str) -> str:
    return _CONDITIONS.get(word, "bad")


class Header(Pane):
    TICKS = True

    def __init__(self, session: Session, tabs: Callable[[], list[tuple[int, str, bool]]]) -> None:
        """`tabs` gives each view's number and title, and whether it is the one shown."""
        super().__init__(session)
        self._tabs = tabs

    def draw(self, width: int, height: int) -> list[Line]:
        tabs = [span for _, tab in self._tab_lines() for span in tab]
        progress = first_fit(self._progress(), width - length(tabs) - 2)
        best = first_fit(self._best(), width // 3)
        standing = spread(first_fit(self._standing(), width - length(best) - 2), [*best, (" ", "")], width)
        ground = [(text, look if "reverse" in look else f"{look} on surface") for text, look in standing]
        return [ground, spread(tabs, [*progress, (" ", "")], width)]

    def _tab_lines(self) -> list[tuple[int, Line]]:
        gap = " " if self.outer_size.width >= 100 else ""
        return [
            (number, [(f" {number} {title} ", "bold reverse primary"), (gap, "")])
            if shown
            else (number, [(f" {number} ", "primary"), (f"{title}{gap} ", "muted")])
            for number, title, shown in self._tabs()
        ]

    def _standing(self) -> list[Line]:
        glance = self.session.glance
        word, _ = condition(glance.state, glance.engine)
        away = f" on {glance.engine.host}" if glance.engine and glance.engine.host not in ("", HOST) else ""
        phase = [(f" {word}{away} ", f"bold reverse {condition_look(word)}")]
        strategy, direction = (
            glance.plan.settings.chosen_strategy,
            "minimise" if glance.plan.goal.minimize else "maximise",
        )
        arrow = "↓" if glance.plan.goal.minimize else "↑"
        search, short = (
            [(f"{strategy} ", ""), (f"{arrow} {direction}", "muted")],
            [(f"{strategy} {arrow}{direction[:3]}", "")],
        )
        name = [(glance.paths.typed if len(glance.paths.typed) <= 30 else glance.paths.scope.name, "")]
        counts = {Status(status): count for status, count in glance.state.headline.counts.items()}
        words = {
            status: [(f"{count:,}", STATUS_LOOKS[status]), (f" {status}", "muted")] for status, count in counts.items()
        }
        every = joined(
            [*words.values(), [(f"{glance.state.queued} queued", "second")] * bool(glance.state.queued)], _GAP
        )
        ended = joined(line for status, line in words.items() if status is not Status.RUNNING)
        broken = sum(count for status, count in counts.items() if status in BROKEN)
        few = joined([words.get(Status.DONE, []), [(f"{broken:,}", "bad"), (" broken", "muted")] * bool(broken)])
        brand = [("lzy-tui", "bold primary")]
        return [
            joined(parts, _GAP)
            for parts in (
                (phase, brand, name, search, every),
                (phase, name, search, every),
                (phase, name, short, ended),
                (phase, name, short, few),
                (phase, short, few),
            )
        ]

    def _best(self) -> list[Line]:
        glance = self.session.glance
        if not (best := glance.best):
            return [[("no result yet", "muted")]]
        score = [("★ best ", "best"), (score_text(glance.state.headline.score), "bold best")]
        status = [(f" {best.status}", "warn")] * (best.status is not Status.DONE)
        return [[*score, (f"  {best.short}, {best_label(glance)}", "muted")], score + status]

    def _progress(self) -> list[Line]:
        view = self.session.view
        ahead = outlook(view.ledger, view.state, time.time() if view.engine else view.state.updated)
        clock = [(time_text(ahead.elapsed), "muted")]
        count = [(f"{ahead.ended:,}/{ahead.total:,}" if ahead.total else f"{ahead.ended:,} ended", "")]
        left = [] if ahead.left is None else [(f"~{time_text(ahead.left)} left", "")]
        if ahead.share is None:
            return [joined([count, clock], _GAP), clock]
        choices = [joined([bar(ahead.share, size, "primary"), count, clock, left], _GAP) for size in (30, 16)]
        return [*choices, joined([bar(ahead.share, 8, "primary"), count, left or clock]), joined([count, left]), count]

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for number, tab in self._tab_lines() if event.y == 1 else ():
            edge += length(tab)
            if event.x < edge:
                self.app.simulate_key(str(number))
                break
