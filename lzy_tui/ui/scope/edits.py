"""One-key changes to the scope. Each shows what it will write before it does."""

from collections.abc import Callable
from typing import Any

from textual.app import App

from lzy_tui.study import scope_edit
from lzy_tui.study.errors import StudyError
from lzy_tui.study.scope import Parameter
from lzy_tui.ui.chrome.dialogs import Choice, Prompt
from lzy_tui.ui.scope.file import ScopeFile
from lzy_tui.ui.session import Session


def rewrite(session: Session, change: Callable[[str, str], str]) -> ScopeFile:
    """Save `change(text, place)` of the file as it is now. Raises StudyError."""
    file = ScopeFile(session)
    file.save(change(file.text, file.place))
    return file


def add(app: App[Any], session: Session, parameter: Parameter, offered: str = "", title: str = "") -> None:
    def take(typed: str) -> None:
        file = rewrite(session, lambda text, place: scope_edit.add_values(text, place, parameter.name, typed))
        session.order(lambda: file.apply(f"Added {typed} to {parameter.name}."))

    values = parameter.values if len(parameter.values) <= 12 else (*parameter.values[:6], "…", *parameter.values[-6:])
    text = f"It has {', '.join(values)}.\nGive a value, several with commas, or a range such as @log 1e-5 1e-2 4."
    app.push_screen(Prompt(title or f"Add a value to {parameter.name}", text, offered, take))


def widen(app: App[Any], session: Session, parameter: Parameter, upwards: bool) -> None:
    for way in (upwards, not upwards):
        if offered := scope_edit.wider(parameter, way):
            return add(app, session, parameter, offered, f"Widen {parameter.name} {'upwards' if way else 'downwards'}")
    return add(app, session, parameter)


def pin(app: App[Any], session: Session, parameter: Parameter, value: str) -> None:
    def take() -> None:
        try:
            file = rewrite(session, lambda text, place: scope_edit.pin(text, place, parameter.name, value))
        except StudyError as error:
            session.say(str(error), bad=True)
        else:
            session.order(lambda: file.apply(f"Pinned {parameter.name} to {value}."))

    text = "Results with its other values go to the history. The old line stays in the scope file, as a comment."
    app.push_screen(Choice(f"Pin {parameter.name} to {value}?", text, {"Pin": take}))
