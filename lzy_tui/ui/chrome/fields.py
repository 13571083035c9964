"""Typing that keeps its order over a slow link."""

from textual import events
from textual.widget import Widget
from textual.widgets import Input

from lzy_tui.ui.drawing.canvas import plain


async def edit_in_turn(widget: Widget, event: events.Key) -> None:
    """Textual sends an editing key round by the app, so a letter that comes in the same packet would overtake it."""
    for binding in widget._bindings.key_to_bindings.get(event.key, ())[:1]:
        if await widget.app.run_action(binding.action, widget):
            event.stop()
            event.prevent_default()


class Field(Input):
    def __init__(self, text: str, meaning: str = "", id: str | None = None, selected: bool = False) -> None:
        """`meaning` is what leaving it empty means."""
        super().__init__(plain(text), meaning, id=id, select_on_focus=selected)
        self.cursor_blink = False

    async def on_key(self, event: events.Key) -> None:
        await edit_in_turn(self, event)
