"""A view: one tab of the cockpit. The keys for a trial work in all of them, on whichever trial the cursor is at."""

import time
from typing import ClassVar

from textual.message import Message
from textual.widget import Widget

from lzy_tui.report.dossier import command_of
from lzy_tui.report.words import telling_values, time_text, values_text
from lzy_tui.study.trial import Status, Trial
from lzy_tui.ui.chrome.dialogs import Choice
from lzy_tui.ui.clipboard import copy
from lzy_tui.ui.drawing.canvas import Keys, key
from lzy_tui.ui.panes import Pane, Panel
from lzy_tui.ui.session import Session


class ZoomIn(Message):
    def __init__(self, trial: Trial) -> None:
        super().__init__()
        self.trial = trial


class View(Panel):
    TITLE: ClassVar[str]
    BINDINGS: ClassVar[Keys] = [
        key("enter", "zoom", "zoom", "Open the trial: its log, config and curve"),
        key("x", "kill", "kill", "Kill the trial"),
        key("f", "freeze(True)", "freeze", "Freeze the trial"),
        key("f", "freeze(False)", "thaw", "Let a frozen trial go on"),
        key("r", "retry", "retry", "Run the trial again"),
        key("y", "copy_config", "copy", "Copy the trial's config"),
        key("Y", "copy_command", "copy command", "Copy the trial's command", show=False),
    ]

    def __init__(self, session: Session, *parts: Widget) -> None:
        super().__init__(session, *parts)
        self.last_focus: Widget | None = None

    @property
    def offered(self) -> bool:
        return True

    @property
    def trial(self) -> Trial | None:
        focused = self.screen.focused
        return focused.trial if isinstance(focused, Pane) else None

    def stops(self) -> list[Widget]:
        """Where Tab stops, in order."""
        return [part for part in self.tile(self.screen.size.region) if part.can_focus]

    def focus_on(self, part: Widget) -> None:
        self.last_focus = part
        self.screen.set_focus(part, scroll_visible=False)
        self.session.changed()

    def on_descendant_focus(self) -> None:
        if (focused := self.screen.focused) in self.parts and focused is not self.last_focus:  # by the mouse
            self.last_focus = focused
            self.session.changed()

    def sync(self) -> int:
        stops = self.stops()
        if self.last_focus not in stops:
            self.last_focus = stops[0]
        if self.screen.focused is not self.last_focus and self.screen.focused not in stops:
            self.screen.set_focus(self.last_focus, scroll_visible=False)
            self.session.stamp += 1
        return super().sync()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action not in ("zoom", "kill", "freeze", "retry", "copy_config", "copy_command"):
            return True
        if not (trial := self.trial):
            return False
        if action == "freeze":
            return trial.status is (Status.RUNNING if parameters[0] else Status.PAUSED)
        return {"kill": trial.live, "retry": not trial.live}.get(action, True)

    def action_zoom(self) -> None:
        if trial := self.trial:
            self.post_message(ZoomIn(trial))

    def action_kill(self) -> None:
        if trial := self.trial:
            session, values = self.session, values_text(telling_values(self.session.view.plan, trial))
            ran = time_text(trial.age(time.time()))
            text = f"{values}\nIt has run for {ran} in slot {trial.slot}. A score that it has printed counts."
            kill = {"Kill": lambda: session.order(lambda: session.control.kill(trial))}
            self.app.push_screen(Choice(f"Kill trial {trial.short}?", text, kill))

    def action_freeze(self, frozen: bool) -> None:
        if trial := self.trial:
            self.session.order(lambda: self.session.control.freeze(trial, frozen))

    def action_retry(self) -> None:
        if not (trial := self.trial):
            return

        def retry() -> None:
            self.session.order(lambda: self.session.control.retry(trial))

        if self.session.ledger.goal.score(trial) is None:
            retry()
        else:
            text = "It has a score that counts, and the new run's result takes its place."
            self.app.push_screen(Choice(f"Run trial {trial.short} again?", text, {"Retry": retry}))

    def action_copy_config(self) -> None:
        if trial := self.trial:
            self._copy("config", trial, self.session.paths.attempt(trial).config_text(trial.config, trial.repeat))

    def action_copy_command(self) -> None:
        if trial := self.trial:
            self._copy("command", trial, command_of(self.session.paths, self.session.view.plan, trial))

    def _copy(self, what: str, trial: Trial, text: str) -> None:
        if text:
            copy(self.app, text)
            self.session.say(f"Sent the {what} of {trial.short} to the terminal's clipboard.")
        else:
            self.session.say(f"No contender takes the values of {trial.short} any more.", bad=True)
