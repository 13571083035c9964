"""Questions: a choice among buttons, and a line of text."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, cast

from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region, Size
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widgets import Input

from lzy_tui.study.errors import StudyError
from lzy_tui.ui.chrome.fields import Field
from lzy_tui.ui.drawing.canvas import Canvas, Keys, key, plain
from lzy_tui.ui.drawing.lines import Line, fit, frame, joined, length, wrap
from lzy_tui.ui.themed import ThemedApp

CANCEL = "Cancel"
_MOST_LINES = 12


class Dialog(ModalScreen[None]):
    DEFAULT_CSS = "Dialog, Dialog:ansi { align: center middle; background: $background; }"
    BINDINGS: ClassVar[Keys] = [key("escape", "close", "close", "Close")]

    def __init__(self) -> None:
        super().__init__()
        self._behind = [strip.text for strip in self.app.screen._compositor.render_strips()]

    def render_lines(self, crop: Region) -> list[Strip]:
        """The screen behind, faded to one colour. Textual's way, a tint of each piece, takes longer than a key may."""
        app = cast(ThemedApp[Any], self.app)
        style = app.palette.style("dim" if app.native_ansi_color else "border")
        texts = (self._behind[y] if y < len(self._behind) else "" for y in crop.line_range)
        return [Strip([Segment(text, style)]).crop_extend(crop.x, crop.right, style) for text in texts]

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()


class Words(Canvas):
    """Paragraphs, as high as they need to be."""

    DEFAULT_CSS = "Words { height: auto; }"

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__()
        self.text, self._look = text, look

    def set(self, text: str, look: str = "") -> None:
        self.text, self._look = text, look
        self.forget()
        self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(width, 0))

    def draw(self, width: int, height: int) -> list[Line]:
        return [line for part in self.text.split("\n") for line in wrap(part, width, self._look) or [[]]][:_MOST_LINES]


class _Buttons(Canvas, can_focus=True):
    DEFAULT_CSS = "_Buttons { width: 68; max-width: 100%; height: auto; }"

    def __init__(self, title: str, text: str, labels: list[str], choose: Callable[[str], None]) -> None:
        super().__init__()
        self._title, self._text, self._labels, self._choose = title, text, labels, choose
        self._at = len(labels) - 1

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._paragraphs(width)) + 5

    def _paragraphs(self, width: int) -> list[Line]:
        return [line for part in self._text.split("\n") for line in wrap(part, width - 4)[:4] or [[]]][:_MOST_LINES]

    def _buttons(self) -> list[Line]:
        looks = ["bold reverse primary" if at == self._at else "on surface" for at in range(len(self._labels))]
        return [
            [("  ", look), (label[0], f"underline {look}"), (f"{label[1:]}  ", look)]
            for label, look in zip(self._labels, looks, strict=True)
        ]

    def draw(self, width: int, height: int) -> list[Line]:
        body = [[], *self._paragraphs(width), [], fit(joined(self._buttons(), ("  ", "")), width - 4, right=True)]
        hint = [("enter, or its first letter", "muted")]
        return frame(body, width, height, ([(self._title, "bold")], []), ([], hint), "primary")

    def on_key(self, event: events.Key) -> None:
        if step := {"left": -1, "shift+tab": -1, "right": 1, "tab": 1}.get(event.key):
            self._at = (self._at + step) % len(self._labels)
            self.redraw()
        elif event.key == "enter":
            self._choose(self._labels[self._at])
        elif label := next((label for label in self._labels if label[0].lower() == event.key), None):
            self._choose(label)
        else:
            return
        event.stop()

    def on_click(self, event: events.Click) -> None:
        edge = self.outer_size.width - 2
        for label, button in reversed(list(zip(self._labels, self._buttons(), strict=True))):
            if event.y == self.outer_size.height - 2 and edge - length(button) <= event.x < edge:
                self._choose(label)
            edge -= length(button) + 2


class Choice(Dialog):
    """Cancel comes last and has the focus, so that a stray Enter does no harm."""

    def __init__(self, title: str, text: str, actions: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self._actions = actions
        self._buttons = _Buttons(title, text, [*actions, CANCEL], self._choose)

    def compose(self) -> ComposeResult:
        yield self._buttons

    def _choose(self, label: str) -> None:
        if self.is_active:
            self.dismiss()
            if label != CANCEL:
                self._actions[label]()


class Prompt(Dialog):
    """`take` gets the text. If it raises StudyError, the dialog stays and says why."""

    DEFAULT_CSS = """
    Prompt > Vertical {
        width: 76; max-width: 100%; height: auto; padding: 1 1 0 1; background: $background;
        border: round $primary; border-title-color: $foreground; border-title-style: bold;
        border-subtitle-color: $muted;
    }
    Prompt Input { margin-top: 1; }
    """

    def __init__(self, title: str, text: str, first: str, take: Callable[[str], object]) -> None:
        super().__init__()
        self._title, self._text, self._first, self._take = title, text, first, take
        self._problem = Words()

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title, box.border_subtitle = Content(plain(self._title)), "enter accepts, esc cancels"
            yield Words(self._text, "muted")
            yield Field(self._first, selected=" " not in self._first)
            yield self._problem

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self._take(event.value.strip())
        except StudyError as error:
            self._problem.set(f"{error.problem}. Try: {error.fix}", "bad")
        else:
            self.action_close()
