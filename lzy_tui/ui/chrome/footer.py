"""The last line: the keys that apply now, or for a moment the answer to one."""

from textual import events
from textual.binding import Binding
from textual.keys import format_key

from lzy_tui.ui.drawing.lines import Line, fit, flow, joined, labelled, length, shaded, spread, wrap
from lzy_tui.ui.panes import Pane
from lzy_tui.ui.session import Session

_ALWAYS = ("question_mark", "q")
_KEY_NAMES = {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_WORDS = ("enter", "tab", "space")
_GAP = "  "


def key_name(name: str) -> str:
    return _KEY_NAMES.get(name) or (name if "+" in name or name in _WORDS else format_key(name))


def hint(name: str, word: str) -> Line:
    return [(key_name(name), "bold primary"), (f" {word}", "")]


class Footer(Pane):
    FOLLOWS = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._spots: list[tuple[range, str]] = []

    def flash_lines(self, width: int) -> list[Line]:
        if not (flash := self.session.flash):
            return []
        mark = (" ✗", "bold bad") if flash.bad else (" ✓", "bold good")
        return labelled(mark, wrap(flash.text, width - 4, "bad" if flash.bad else "")[:4], 3)

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self.flash_lines(width) or [self._keys(width)]
        return [shaded(fit(line, width), "on surface") for line in lines]

    def _keys(self, width: int) -> Line:
        shown: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show and active.binding.tooltip and active.binding.key != "ctrl+p":
                shown.setdefault(active.binding.action, active.binding)
        last = [binding for binding in shown.values() if binding.key in _ALWAYS]
        right = [*joined((hint(binding.key, binding.description) for binding in last), (_GAP, "")), (" ", "")]
        first = [binding for binding in shown.values() if binding not in last]
        hints = [hint(binding.key, binding.description) for binding in first]
        left = [(" ", ""), *next(iter(flow(hints, width - length(right) - 3, _GAP)), [])]
        self._spots = []
        for x, bindings in ((width - length(right), last), (1, first)):
            for binding in bindings:
                size = length(hint(binding.key, binding.description))
                if bindings is last or x < length(left):
                    self._spots.append((range(x, x + size), binding.key))
                x += size + len(_GAP)
        return spread(left, right, width)

    def on_click(self, event: events.Click) -> None:
        for spot, name in () if self.session.flash else self._spots:
            if event.x in spot:
                self.app.simulate_key(name)
