"""Two trials side by side, with what differs first."""

import time
from collections.abc import Callable

from lzy_tui.report.words import score_text, time_text
from lzy_tui.study.trial import Trial
from lzy_tui.ui.drawing.canvas import within
from lzy_tui.ui.drawing.lines import Line, cells, fit
from lzy_tui.ui.drawing.marks import status_word
from lzy_tui.ui.panes import CursorPane
from lzy_tui.ui.session import Session


class Comparison(CursorPane):
    FOLLOWS = True

    def __init__(self, session: Session, trials: Callable[[], list[Trial]]) -> None:
        super().__init__(session)
        self._trials, self._top = trials, 0

    def move(self, across: int, down: int) -> None:
        self._top += down

    def draw(self, width: int, height: int) -> list[Line]:
        if len(trials := self._trials()) != 2:
            return []
        goal, now, configs = self.session.ledger.goal, time.time(), [trial.config for trial in trials]
        ours, theirs = map(goal.shown, trials)
        lead: Line = []
        if ours is not None and theirs is not None and ours != theirs:
            better = goal.sign * ours > goal.sign * theirs
            lead = [(f" {ours - theirs:+.3g} {'better' if better else 'worse'}", "good" if better else "bad")]
        rows: list[tuple[str, list[Line]]] = [
            ("", [[(trials[0].short, "bold primary")], [(f"◆ {trials[1].short}", "bold good")]]),
            ("score", [[(score_text(ours), "bold"), *lead], [(score_text(theirs), "bold")]]),
            ("status", [[status_word(t.status), (f" {time_text(t.age(now))}", "muted")] for t in trials]),
        ]
        differs = {name: configs[0].get(name) != configs[1].get(name) for name in configs[0] | configs[1]}
        for name in sorted(differs, key=lambda name: not differs[name]):
            rows.append((name, [[(c.get(name, "-"), "bold second" if differs[name] else "muted")] for c in configs]))
        names = min(width // 3, max(cells(name) for name, _ in rows)) + 2
        each = min(32, (width - 4 - names) // 2)
        lines = [
            [*fit([(name, "muted")], names), *fit(left, each - 1), (" ", ""), *right] for name, (left, right) in rows
        ]
        self._top = within(self._top, len(lines) - height + 3)
        count = [(f"{sum(differs.values())} of {len(differs)} values differ", "muted")]
        more = [("▾ more", "muted")] * (self._top + height - 2 < len(lines))
        return self.framed([lines[0], *lines[1 + self._top :]], "Comparison", count, ([], more))
