"""Queueing a configuration that the user types."""

import re
from collections.abc import Callable
from typing import Any

from textual.app import App

from lzy_tui.report.words import values_text
from lzy_tui.study import checks, scope_edit
from lzy_tui.study.errors import InputError, StudyError
from lzy_tui.study.scope import Scope, as_number
from lzy_tui.study.scope_file import NAME
from lzy_tui.study.trial import Trial
from lzy_tui.ui.chrome.dialogs import Choice, Prompt
from lzy_tui.ui.scope.edits import rewrite
from lzy_tui.ui.session import Session

_NAMED = re.compile(rf"(?:^|\s)({NAME.pattern})\s*=\s*")


def typed_values(text: str, scope: Scope, first: dict[str, str]) -> dict[str, str]:
    """`first`, changed by the `name=value` words of `text`. A number takes the spelling that the scope has for it."""
    before, *pieces = _NAMED.split(text)
    if before.strip() or not pieces:
        raise InputError("", "this is not name=value", values_text(dict(list(first.items())[:2])))
    values = dict(first)
    for name, typed in zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True):
        if name not in scope.axis:
            raise InputError("", f"{name} is not a parameter", checks.nearest(name, scope.names) or scope.names[0])
        if not typed:
            raise InputError("", f"{name} has no value", f"{name}={scope[name].values[0]}")
        known, number = scope[name].index, as_number(typed)
        same = (value for value in known if number is not None and as_number(value) == number)
        values[name] = typed if typed in known else next(same, typed)
    return values


def queue_by_hand(app: App[Any], session: Session, like: Trial | None) -> None:
    """It starts from the values of the trial `like`."""
    if like and (arena := session.ledger.arena_of.get(like.contender)):
        session.arena_at = session.ledger.arenas.index(arena)
    scope, contender = session.arena.scope, session.arena.contenders[0].name
    known = like.config if like else {}
    first = {
        p.name: known[p.name] if known.get(p.name) in p.index else p.values[0] for p in scope.tuned or scope.parameters
    }

    def ask(question: str, add: Callable[[], None]) -> None:
        app.push_screen(Choice("Add it to the scope?", question, {"Add and queue": add}))

    def take(text: str) -> None:
        values = typed_values(text, scope, first)
        new = {name: value for name, value in values.items() if value not in scope[name].index}

        def widened(text: str, place: str) -> str:
            for name, value in new.items():
                text = scope_edit.add_values(text, place, name, value)
            return text

        def add() -> None:
            try:
                file = rewrite(session, widened)
            except StudyError as error:
                session.say(str(error), bad=True)
            else:
                added = f"Added {values_text(new)}."
                session.order(lambda: f"{file.apply(added)} {session.control.queue(values, contender)}")

        if new:
            question = f"{values_text(new)} is not in the scope. The search may use it too, once it is."
            app.call_later(lambda: ask(question, add))
        else:
            session.order(lambda: session.control.queue(values, contender))

    title = f"Queue a trial of {contender}" if len(session.ledger.arenas) > 1 else "Queue a trial"
    text = f"Type what should differ, as name=value, from:\n{values_text(first)}"
    app.push_screen(Prompt(title, text, "", take))
