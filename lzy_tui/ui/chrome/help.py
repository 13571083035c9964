"""Every key, taken from the bindings themselves, so that the list cannot fall behind."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.dom import DOMNode

from lzy_tui.ui.chrome.dialogs import Dialog
from lzy_tui.ui.chrome.footer import key_name
from lzy_tui.ui.drawing.canvas import Keys, Navigable, key, within
from lzy_tui.ui.drawing.lines import Line, fit, frame, labelled, side_by_side, wrap

type Topics = Mapping[str, tuple[type[DOMNode], ...]]
_COLUMN = 58
_KEYS = 11


def own_keys(kind: type[DOMNode]) -> list[Binding]:
    return [binding for binding in vars(kind).get("BINDINGS", ()) if binding.tooltip]


class _Sheet(Navigable):
    DEFAULT_CSS = "_Sheet { width: 182; max-width: 100%; height: 36; max-height: 100%; }"

    def __init__(self, topics: Topics) -> None:
        super().__init__()
        self._topics, self._top = topics, 0

    def move(self, across: int, down: int) -> None:
        self._top += down

    def _blocks(self, width: int) -> list[list[Line]]:
        blocks = []
        for topic, kinds in self._topics.items():
            block: list[Line] = [[(topic, "bold accent")]]
            for binding in (binding for kind in kinds for binding in own_keys(kind)):
                names = " ".join(map(key_name, binding.key.split(",")))
                block += labelled((names, "bold primary"), wrap(binding.tooltip, width - _KEYS - 1), _KEYS)
            blocks.append([*block, []])
        return blocks

    def draw(self, width: int, height: int) -> list[Line]:
        count = max(1, (width - 4) // _COLUMN)
        wide, columns = (width - 4) // count, [list[Line]() for _ in range(count)]
        for block in self._blocks(wide):
            min(columns, key=len).extend(block)
        longest = max(map(len, columns))
        lines = side_by_side(
            [[fit(line, wide) for line in (*column, *[[]] * (longest - len(column)))] for column in columns]
        )
        self._top = within(self._top, longest - height + 2)
        more = [("▾ more", "muted")] * (self._top + height - 1 < longest)
        bottom = [("ctrl+p searches the commands, esc closes", "muted")], more
        return frame(lines[self._top :], width, height, ([("Keys", "bold")], []), bottom, "primary")


class Help(Dialog):
    BINDINGS: ClassVar[Keys] = [key("question_mark,q", "close", "close", "Close")]

    def __init__(self, topics: Topics) -> None:
        super().__init__()
        self._topics = topics

    def compose(self) -> ComposeResult:
        yield _Sheet(self._topics)
