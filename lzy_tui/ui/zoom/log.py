"""A trial's whole log. Its place is a byte offset, so a gigabyte opens as fast as a line."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import ClassVar

from lzy_tui.report.logs import Log, Row
from lzy_tui.study.trial import Trial
from lzy_tui.ui.chores import off_loop
from lzy_tui.ui.chrome.dialogs import Prompt
from lzy_tui.ui.drawing.ansi import coloured
from lzy_tui.ui.drawing.canvas import FAR, Keys, key
from lzy_tui.ui.drawing.lines import Line, centred, skip
from lzy_tui.ui.panes import CursorPane
from lzy_tui.ui.session import Session

_SIDEWAYS = 16


class LogPane(CursorPane):
    TICKS = True
    BINDINGS: ClassVar[Keys] = [
        key("slash", "search", "search", "Search the log"),
        key("n", "again(False)", "next", "The next match, further down"),
        key("N", "again(True)", "previous", "The previous match, further up"),
    ]

    def __init__(self, session: Session, trial: Callable[[], Trial]) -> None:
        super().__init__(session)
        self._trial = trial
        self.reset()

    def reset(self) -> None:
        self._top: int | None = None
        """Where the first line shown starts. None follows the end."""
        self._left, self._sought = 0, ""
        self._match: int | None = None
        self._search: object = None

    @property
    def trial(self) -> Trial:
        return self._trial()

    @property
    def _log(self) -> Log:
        return self.session.log_of(self.trial)[0]

    def _rows(self) -> list[Row]:
        log, count = self._log, max(1, self.outer_size.height - 2)
        if self._top is not None and self._top >= log.size():  # its middle was cut
            self._top = None
        return log.before(log.size(), count) if self._top is None else log.after(self._top, count)

    def move(self, across: int, down: int) -> None:
        self._left = max(0, self._left + across * _SIDEWAYS)
        if not down or not (rows := self._rows()):
            return
        if abs(down) == FAR:
            self._top = 0 if down < 0 else None
        elif down < 0:
            self._top = next(iter(self._log.before(rows[0][0], -down)), rows[0])[0]
        elif self._top is not None:
            self._show_from(next(reversed(self._log.after(self._top, down + 1)), rows[0])[0])

    def _show_from(self, start: int) -> None:
        """Or follow the end, if that is in sight from there."""
        last = self._log.before(self._log.size(), max(1, self.outer_size.height - 2))
        self._top = start if last and start < last[0][0] else None

    def on_unmount(self) -> None:
        self._search = None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._sought) if action == "again" else True

    def action_search(self) -> None:
        def take(text: str) -> None:
            self._sought, self._match, self._search = text, None, None
            if text:
                self.action_again(backwards=self._top is None)

        text = "Lower case finds any case. It looks upwards from the end of the log, and else downwards."
        self.app.push_screen(Prompt("Search the log", text, self._sought, take))

    def action_again(self, backwards: bool) -> None:
        log, rows, sought = self._log, self._rows(), self._sought
        if self._match is not None and any(start == self._match for start, _ in rows):
            origin = self._match if backwards else next((row[0] for row in log.after(self._match, 2)[1:]), log.size())
        else:
            origin = (log.size() if backwards else rows[0][0] if rows else 0) if self._top is None else self._top
        self._search = search = object()

        async def run() -> None:
            found = await off_loop(lambda: log.find(sought, origin, backwards, lambda: self._search is search))
            if self._search is search:
                self._search = None
                if found is None:
                    self.session.say(f"No {sought} further {'up' if backwards else 'down'}.", bad=True)
                else:
                    above = log.before(found, (self.outer_size.height - 2) // 2)
                    self._match, self._top = found, above[0][0] if above else found
                self.moved()

        self.session.spawn(run)
        self.moved()

    def draw(self, width: int, height: int) -> list[Line]:
        rows, size = self._rows(), self._log.size()
        body = [skip(self._marked(coloured(text), start == self._match), self._left) for start, text in rows]
        empty = "Its output appears here." if self.trial.live else "It printed nothing."
        if self._top is None:
            place = [("following", "good") if self.trial.live else ("end", "muted")]
        else:
            place = [(f"{self._top / max(1, size):.0%}", ""), ("  End follows" * self.trial.live, "muted")]
        sought = [("searching " if self._search else "/", "muted"), (self._sought, "second")] if self._sought else []
        corner = [(f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} kB", "muted")]
        return self.framed(
            body or centred(empty, width - 4, height - 2), f"Log of {self.trial.short}", corner, (sought, place)
        )

    def _marked(self, line: Line, current: bool) -> Line:
        if not self._sought:
            return line
        flags = re.IGNORECASE if self._sought == self._sought.lower() else re.NOFLAG
        found = [m.span() for m in re.finditer(re.escape(self._sought), "".join(text for text, _ in line), flags)]
        marked, at = [], 0
        for text, look in line if found else ():
            cuts = sorted({0, len(text), *(cut - at for span in found for cut in span if at < cut < at + len(text))})
            for start, end in pairwise(cuts):
                inside = any(first <= at + start < last for first, last in found)
                marked.append((text[start:end], f"reverse {'bold best' if current else 'second'}" if inside else look))
            at += len(text)
        return marked or line
