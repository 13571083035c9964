"""A widget that says what its lines are, and repaints only those that differ from the last time."""

import re
from typing import Any, ClassVar, cast

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from lzy_tui.ui.drawing.lines import Line, fit
from lzy_tui.ui.themed import ThemedApp

type Keys = list[BindingType]
FAR = 10**9
"""A move by this much goes to the end."""
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_BYTES_PER_STYLE = 40
_SEEN_ON_SPACES = re.compile("on |reverse|underline|selected|shade")


def key(keys: str, action: str, word: str, help: str, show: bool = True) -> Binding:
    """The footer shows `word`, while help and the command palette show `help`.

    With priority it acts before the next key is read, so keys that a slow link sends together keep their order."""
    return Binding(keys, action, word, show, priority=True, tooltip=help)


def plain(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return text if text.isprintable() else _CONTROLS.sub("", text)


class Canvas(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Line] = []
        self._strips: list[Strip | None] = []
        self._drawn_for: object = None

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def redraw(self) -> int:
        """Returns about how many bytes that sends to the terminal."""
        if self._drawn_for != self._conditions():
            self.refresh()
            return 0
        width, lines = self.outer_size.width, self._whole()
        changed = [y for y, line in enumerate(lines) if line != self._lines[y]]
        self._lines, regions = lines, list[Region]()
        for y in changed:
            self._strips[y] = None
            extends = regions and regions[-1].bottom == y
            regions.append(regions.pop().grow((0, 0, 1, 0)) if extends else Region(0, y, width, 1))
        if regions:
            self.refresh(*regions)
        return sum(width + _BYTES_PER_STYLE * len(self._strip(y)) for y in changed)

    def forget(self) -> None:
        """Draw anew when next shown."""
        self._drawn_for = None

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual's own version adds borders, padding and tints, of which a canvas has none, at twice the cost.
        if self._drawn_for != (conditions := self._conditions()):
            self._drawn_for, self._lines = conditions, self._whole()
            self._strips = [None] * len(self._lines)
        strips = [self._strip(y) if y < len(self._lines) else Strip.blank(crop.right) for y in crop.line_range]
        return strips if crop.width == self.outer_size.width else [s.crop(crop.x, crop.right) for s in strips]

    def _conditions(self) -> object:
        return self.outer_size, self.app.theme

    def _whole(self) -> list[Line]:
        width, height = self.outer_size
        lines = self.draw(width, height)[:height] if width and height else []
        return lines + [[]] * (height - len(lines))

    def _strip(self, y: int) -> Strip:
        if (strip := self._strips[y]) is None:
            app, width = cast(ThemedApp[Any], self.app), self.outer_size.width
            texts: list[str] = []
            looks: list[str] = []
            for text, look in fit(self._lines[y], width):
                # Each change of style costs 40 bytes, and most of them make no difference to a space.
                if looks and (look == looks[-1] or (not text.strip() and not _SEEN_ON_SPACES.search(look + looks[-1]))):
                    texts[-1] += text
                elif text:
                    texts.append(text)
                    looks.append(look)
            styles = map(app.palette.style, looks)
            shown = (style.without_color for style in styles) if app.no_color else styles
            strip = self._strips[y] = Strip(list(map(Segment, map(plain, texts), shown, strict=True)), width)
        return strip


class Navigable(Canvas, can_focus=True):
    """A canvas with a cursor or a scroll position, which keys and the mouse move alike."""

    BINDINGS: ClassVar[Keys] = [
        key("up,k", "move(0,-1)", "up", "Up", show=False),
        key("down,j", "move(0,1)", "down", "Down", show=False),
        key("left,h", "move(-1,0)", "left", "Left", show=False),
        key("right,l", "move(1,0)", "right", "Right", show=False),
        key("pageup", "page(-1)", "page up", "A page up", show=False),
        key("pagedown", "page(1)", "page down", "A page down", show=False),
        key("home,g", f"move(0,-{FAR})", "first", "To the start", show=False),
        key("end,G", f"move(0,{FAR})", "last", "To the end", show=False),
    ]

    def move(self, across: int, down: int) -> None:
        raise NotImplementedError

    def point(self, x: int, y: int) -> None:
        """The user clicked here."""

    def page_lines(self) -> int:
        return max(1, self.outer_size.height - 3)

    def moved(self) -> None:
        self.redraw()

    def action_move(self, across: int, down: int) -> None:
        self.move(across, down)
        self.moved()

    def action_page(self, direction: int) -> None:
        self.action_move(0, direction * self.page_lines())

    def on_mouse_scroll_up(self) -> None:
        self.action_move(0, -1)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(0, 1)

    def on_click(self, event: events.Click) -> None:
        self.point(event.x, event.y)
        self.moved()
        if event.chain == 2:
            self.app.simulate_key("enter")


def within(value: int, count: int) -> int:
    """The nearest index of `count` things."""
    return max(0, min(count - 1, value))


def window(first: int, cursor: int, shown: int, count: int) -> int:
    """The first of `shown` things that keep the cursor in sight, scrolling no more than it takes."""
    return max(0, min(max(min(first, cursor), cursor - shown + 1), count - shown))
