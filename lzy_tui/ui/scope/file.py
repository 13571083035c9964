"""A scope file as the screen changes it: checked as the engine would, and taken up at once."""

from lzy_tui.engine.request import check_scope
from lzy_tui.study import scope_edit
from lzy_tui.study.errors import InputError
from lzy_tui.study.files import read_text
from lzy_tui.study.scope import Scope
from lzy_tui.study.scope_file import parse_scope
from lzy_tui.ui.session import Session


class ScopeFile:
    """That of the chosen arena, as it was when this was made."""

    def __init__(self, session: Session) -> None:
        self._session, self._name = session, session.arena.contenders[0].scope_file
        self._path, self.place = session.paths.scope_file(self._name), session.paths.place(self._name)
        self.text = read_text(self._path, self.place)

    def check(self, text: str) -> Scope:
        """Raises InputError."""
        scope, plan = parse_scope(text, self.place), self._session.view.plan
        for contender in plan.contenders.values():
            if contender.scope_file == self._name:
                check_scope(self._session.paths, plan, contender.name, contender.command, scope, self._name)
        return scope

    def changed_outside(self) -> bool:
        try:
            return read_text(self._path, self.place) != self.text
        except InputError:
            return False

    def save(self, text: str) -> None:
        """Raises InputError. Until `apply`, the engine has yet to notice."""
        self.check(text)
        try:
            scope_edit.save(self._path, self.place, self.text, text)
        except OSError as error:
            raise InputError(self.place, f"cannot be written ({error.strerror})", "check its permissions") from None

    def apply(self, said: str) -> str:
        """Blocks, like every command."""
        return f"{said} {self._session.control.configure()}".strip()
