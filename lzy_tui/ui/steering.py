"""The keys that steer the whole study, from any view."""

from collections.abc import Callable
from typing import Any, ClassVar

from lzy_tui.engine.request import Request
from lzy_tui.study.errors import InputError, StudyError
from lzy_tui.study.settings import MAX_SLOTS, Settings, declarations
from lzy_tui.study.state import OVER, Phase
from lzy_tui.study.trial import BROKEN
from lzy_tui.ui.chrome.dialogs import Choice, Prompt
from lzy_tui.ui.drawing.canvas import Keys, key
from lzy_tui.ui.live.gauge import gauge_of
from lzy_tui.ui.panes import Panel
from lzy_tui.ui.trials.by_hand import queue_by_hand
from lzy_tui.ui.view import View
lazy from lzy_tui.ui.scope.editor import Editor  # Textual's text area is slow to import


class Steering(Panel):
    """The parent of the views, so its keys apply in all of them."""

    BINDINGS: ClassVar[Keys] = [
        key("p", "pause", "pause", "Pause: start no new trial"),
        key("p", "resume", "resume", "Resume, or start a stopped study again"),
        key("e", "edit", "edit", "Edit the scope"),
        key("m", "queue", "queue", "Queue a trial by hand"),
        key("u", "reuse", "reuse", "Reuse the results of the code as it was"),
        key("plus,equals_sign", "slots(1)", "slots", "One more slot"),
        key("minus", "slots(-1)", "fewer", "One slot fewer; no trial is killed", show=False),
        key("F", "freeze_all", "freeze all", "Pause, and freeze the running trials too", show=False),
        key("R", "retry_failed", "retry failed", "Run every failed trial again", show=False),
        key("greater_than_sign", "heat(True)", "reheat", "Reheat: explore more widely", show=False),
        key("less_than_sign", "heat(False)", "cool", "Cool: stay nearer the best", show=False),
        key("c", "cooperate", "cooperate", "Cooperate with other work on the machine, or cease to", show=False),
        key("T", "limit('max_trials')", "trials", "Set how many trials the study ends at", show=False),
        key("B", "limit('budget')", "budget", "Set the study's budget of time", show=False),
        key("L", "limit('run_time')", "limit", "Set the minutes that one trial may take", show=False),
        key("v", "next_arena", "next scope", "In a war: the next contender's values"),
    ]

    view: View
    _slots_asked: int | None = None
    """Presses that come faster than the engine's answers still add up."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        session, state = self.session, self.session.view.state
        applies: dict[str, Callable[[], object]] = {
            "pause": lambda: state.phase is Phase.RUNNING,
            "resume": lambda: state.phase not in (Phase.RUNNING, Phase.ENDED),
            "freeze_all": lambda: state.phase not in (*OVER, Phase.FROZEN),
            "reuse": lambda: "version" in state.notices,
            "heat": lambda: gauge_of(session),
            "next_arena": lambda: len(session.ledger.arenas) > 1,
        }
        return action not in applies or bool(applies[action]())

    def action_pause(self) -> None:
        self.session.order(self.session.control.pause)

    def action_resume(self) -> None:
        session = self.session
        over = session.view.state.phase in OVER
        session.order((lambda: session.host.open(Request()) or "Started again.") if over else session.control.resume)

    def action_freeze_all(self) -> None:
        self.session.order(lambda: self.session.control.pause(freeze=True))

    def action_edit(self) -> None:
        try:
            self.app.push_screen(Editor(self.session))
        except StudyError as error:
            self.session.say(str(error), bad=True)

    def action_queue(self) -> None:
        queue_by_hand(self.app, self.session, self.view.trial or self.session.glance.best)

    def action_reuse(self) -> None:
        session = self.session
        text = "The earlier results then rank with the new ones. Do so only if the change does not affect the scores."
        self.app.push_screen(
            Choice("Reuse the earlier results?", text, {"Reuse": lambda: session.order(session.control.reuse)})
        )

    def action_retry_failed(self) -> None:
        session = self.session
        if any(session.ledger.counts[status] for status in BROKEN):
            retry = {"Retry": lambda: session.order(lambda: session.control.retry(None))}
            self.app.push_screen(Choice("Retry the failed trials?", "Those that ended without a score too.", retry))
        else:
            session.say("No trial has failed.")

    def action_heat(self, warmer: bool) -> None:
        self.session.order(lambda: self.session.control.heat(warmer))

    def action_slots(self, step: int) -> None:
        view = self.session.view
        now = self._slots_asked or view.plan.settings.slots or view.state.slots
        self._slots_asked = slots = max(1, min(MAX_SLOTS, now + step))

        def settled() -> None:
            if self._slots_asked == slots:
                self._slots_asked = None

        self._configure(f"Slots: {slots}.", settled, slots=slots)

    def action_cooperate(self) -> None:
        wanted = not self.session.view.plan.settings.cooperate
        said = "Cooperating: slots are given up while other work needs the machine." if wanted else "Not cooperating."
        self._configure(said, cooperate=wanted)

    def action_limit(self, name: str) -> None:
        declared, now = declarations(Settings)[name], getattr(self.session.view.plan.settings, name)
        option = next(word for word in declared.option.split() if word.startswith("--"))

        def take(typed: str) -> None:
            try:
                value = declared.check(typed or "none")
            except ValueError as error:
                raise InputError(option, f"it {error}", declared.example) from None
            self._configure(f"{option} {typed or 'none'}.", **{name: value})

        self.app.push_screen(Prompt(f"{option} {declared.option.split()[-1]}", declared.help, str(now or ""), take))

    def action_next_arena(self) -> None:
        self.session.arena_at += 1
        self.session.changed()

    def _configure(self, said: str, after: Callable[[], object] = lambda: None, **options: Any) -> None:
        self.session.order(lambda: f"{said} {self.session.control.configure(**options)}".strip(), after)
