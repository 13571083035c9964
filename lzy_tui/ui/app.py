"""The app: it wires the session, the cockpit and the engine's thread together."""

import threading
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

from textual import events, work
from textual.app import SystemCommand
from textual.screen import Screen

from lzy_tui.study.errors import StudyError
from lzy_tui.study.state import Phase
from lzy_tui.ui.chrome.footer import key_name
from lzy_tui.ui.cockpit import Cockpit
from lzy_tui.ui.session import Session
from lzy_tui.ui.themed import ThemedApp
from lzy_tui.ui.themes import remember_theme

_WORTH_A_BELL = (Phase.ENDED, Phase.HALTED, Phase.HOLDING)


class Tuner(ThemedApp[StudyError]):
    """It exits with the error that ended its engine, if one did."""

    def __init__(self, session: Session, greeting: str = "") -> None:
        super().__init__()
        self.session, self._greeting = session, greeting
        self._phase = session.view.state.phase
        self._serving = threading.Lock()
        session.spawn = self._spawn

    def get_default_screen(self) -> Cockpit:
        self.cockpit = Cockpit(self.session)
        return self.cockpit

    def on_ready(self) -> None:
        self.session.show = self._show
        self.session.say(" ".join([self._greeting, *self.theme_problems]).strip(), bad=bool(self.theme_problems))
        self.session.changed()
        self.run_worker(self._serve, "engine", thread=True)
        self._spawn(self.session.follow)

    @work(description="a job of the session")
    async def _spawn(self, job: Callable[[], Awaitable[None]]) -> None:
        await job()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and self.session.flash:
            self.session.flash = None  # it has been read, and it hides the keys
            self.session.changed()
        await super().on_event(event)

    def _show(self) -> int:
        if self._phase != (phase := self.session.view.state.phase):
            self._phase = phase
            if phase in _WORTH_A_BELL:
                self.bell()
        return self.cockpit.sync() if self.is_running and not self._exit else 0

    def _serve(self) -> None:
        with self._serving:
            try:
                self.session.host.serve_screen()
            except StudyError as error:
                self.call_later(self.exit, error)

    def on_unmount(self) -> None:
        self.session.host.leave()

    def hand_over(self) -> None:
        """Once the app has ended, however early: returns when the study has gone to its standby, if it needs one."""
        self.session.host.leave()
        with self._serving:
            self.session.host.run_engine(linger=True)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        active = {each.binding.action: each for each in reversed(screen.active_bindings.values())}
        for node, binding, *_ in reversed(active.values()):
            if binding.tooltip and not binding.action.startswith(("move", "page", "command_palette", "quit")):
                title = f"{binding.tooltip}  ({key_name(binding.key)})"
                yield SystemCommand(title, "", partial(self.run_action, binding.action, node))
        for name in self.palettes:
            yield SystemCommand(f"Theme: {name}", "", partial(self._choose_theme, name))

    def action_next_theme(self) -> None:
        names = list(self.palettes)
        self._choose_theme(names[(names.index(self.theme) + 1) % len(names)])

    def _choose_theme(self, name: str) -> None:
        self.theme = name
        try:
            remember_theme(name)
        except OSError as error:
            self.session.say(f"Theme: {name}. It cannot be remembered ({error.strerror}).", bad=True)
        else:
            self.session.say(f"Theme: {name}.")
