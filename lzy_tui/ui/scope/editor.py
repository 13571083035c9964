"""The scope editor: it checks as you type, and says what saving would do."""

import math
import re
from typing import Any, ClassVar, cast

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import TextArea

from lzy_tui.report.words import count_text
from lzy_tui.study.errors import InputError, StudyError
from lzy_tui.study.ledger import Ledger
from lzy_tui.study.scope import Scope
from lzy_tui.study.scope_file import LINE_END
from lzy_tui.study.trial import Trial
from lzy_tui.ui.chores import off_loop
from lzy_tui.ui.chrome.dialogs import Choice, Dialog, Words
from lzy_tui.ui.chrome.fields import edit_in_turn
from lzy_tui.ui.drawing.canvas import Keys, plain
from lzy_tui.ui.scope.file import ScopeFile
from lzy_tui.ui.session import Session
from lzy_tui.ui.themed import ThemedApp

_LOOKS = ((r"^[^,#]+", "bold primary"), (r"@\w+", "accent"), (r"(^\s*|\s)#(\s.*|$)|^\s*#.*", "italic muted"))
_FORMS = "name,1,2,3 · @log 1e-5 1e-2 4 · @lin 0 0.5 6 · @int 1 4 · @if name=a|b"


class ScopeText(TextArea):
    def __init__(self, text: str) -> None:
        super().__init__(text, show_line_numbers=True, highlight_cursor_line=False)
        self._fault, self.cursor_blink = 0, False

    async def on_key(self, event: events.Key) -> None:
        await edit_in_turn(self, event)

    def mark(self, line: int) -> None:
        """From 1. With 0, no line is at fault."""
        if line != self._fault:
            self._fault = line
            self.notify_style_update()  # which drops the lines that it has drawn
            self.refresh()

    def get_line(self, line_index: int) -> Text:
        typed = "".join(c if c == "\t" or plain(c) else "?" for c in self.document.get_line(line_index))
        text = Text(typed, end="", no_wrap=True)
        for pattern, look in [(".+", "bold underline bad")] if line_index + 1 == self._fault else _LOOKS:
            for found in re.finditer(pattern, typed):
                text.stylize(cast(ThemedApp[Any], self.app).palette.style(look), *found.span())
        return text


class Editor(Dialog):
    DEFAULT_CSS = """
    Editor > Vertical {
        width: 110; max-width: 100%; height: 32; max-height: 100%; padding: 0 1; background: $background;
        border: round $primary; border-title-color: $foreground; border-title-style: bold;
        border-subtitle-color: $muted;
    }
    Editor ScopeText, Editor ScopeText:focus {
        height: 1fr; border: none; padding: 0; background: $background; scrollbar-size-vertical: 1;
    }
    Editor ScopeText > .text-area--gutter { color: $muted; }
    """
    BINDINGS: ClassVar[Keys] = [
        # Without priority, so that they wait for what was typed before them.
        Binding("ctrl+s", "save", tooltip="Save the scope and apply it"),
        Binding("escape", "close", tooltip="Close the editor"),
    ]

    def __init__(self, session: Session) -> None:
        """Raises StudyError if the file cannot be read."""
        super().__init__()
        self._session, self._file = session, ScopeFile(session)
        self._text, self._verdict = ScopeText(self._file.text), Words()

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title, box.border_subtitle = (
                Content(plain(self._file.place)),
                "ctrl+s saves and applies, esc closes",
            )
            yield self._text
            yield self._verdict
            yield Words(_FORMS, "muted")

    def on_mount(self) -> None:
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        self._judge()

    @work(exclusive=True)
    async def _judge(self) -> None:
        session, text = self._session, self._text.text
        try:
            scope = await off_loop(lambda: self._file.check(text))
        except InputError as error:
            self._refuse(error)
            return
        self._text.mark(0)
        size = f"✓ {_size(scope)} configurations (now {_size(session.arena.scope)})"
        self._verdict.set(f"{size}.", "good")
        results = [entry.trial for entry in session.arena.entries.values() if entry.score is not None]
        staying = await off_loop(lambda: _staying(session.ledger, results, scope))
        rest = "; the others only guide the search" * (staying < len(results))
        stay = f" {staying:,} of {count_text(len(results), 'result')} stay{rest}." * bool(results)
        self._verdict.set(f"{size}.{stay}", "warn" if rest else "good")

    def _refuse(self, error: StudyError) -> None:
        self._text.mark(error.line or 0)
        where = f"line {error.line}" if error.line else error.place
        self._verdict.set(f"✗ {where}: {error.problem}. Try: {error.fix}", "bad")

    def action_save(self) -> None:
        if self._file.changed_outside():
            text = "Saving would overwrite that change. Loading it drops yours; Cancel lets you copy them first."
            self.app.push_screen(Choice(f"{self._file.place} was changed outside", text, {"Load it": self._load}))
            return
        try:
            self._file.save(self._text.text)
        except InputError as error:
            self._refuse(error)
            self._text.move_cursor(((error.line or 1) - 1, 0))
        else:
            self._session.order(lambda: self._file.apply("Saved the scope."))
            super().action_close()

    def _load(self) -> None:
        try:
            self._file = ScopeFile(self._session)
        except StudyError as error:
            self._refuse(error)
        else:
            self._text.load_text(self._file.text)

    def action_close(self) -> None:
        if LINE_END.split(self._text.text) == LINE_END.split(self._file.text):
            super().action_close()
        else:
            text = f"{self._file.place} stays as it was."
            self.app.push_screen(Choice("Discard your changes?", text, {"Discard": super().action_close}))


def _staying(ledger: Ledger, results: list[Trial], scope: Scope) -> int:
    return sum(ledger.project(trial, scope) is not None for trial in results)


def _size(scope: Scope) -> str:
    return f"{scope.size:,}" if scope.size < 10**12 else f"about 10^{round(math.log10(scope.size))}"
