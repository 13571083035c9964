"""What the user should know, under the header, for as long as it holds."""

from lzy_tui.report.status import condition
from lzy_tui.study.state import Phase
from lzy_tui.ui.chrome.header import condition_look
from lzy_tui.ui.drawing.lines import Line, at_most, wrap
from lzy_tui.ui.panes import Pane

_NEXT_STEPS: dict[str, str] = {
    Phase.ENDED: "Press e to widen the scope.",
    Phase.STOPPED: "Press p to start it again.",
    Phase.HALTED: "Press p to start it again.",
    Phase.HOLDING: "Press p to try now.",
}
_QUIET = (Phase.RUNNING, Phase.PAUSED, Phase.FROZEN)


class Notices(Pane):
    def notices(self) -> list[tuple[str, str]]:
        """Each with its look, the gravest first."""
        session, state = self.session, self.session.view.state
        word, why = condition(state, session.view.engine)
        found = [(session.trouble, "bad")] if session.trouble else []
        if word not in _QUIET:
            found.append((f"{word.capitalize()}: {why.rstrip('.')}. {self._next_step(word)}", condition_look(word)))
        for topic, text in state.notices.items():
            found.append((text.replace("--reuse", "press u"), "bad" if topic == "scope" else "warn"))
        return found + [(hint, "warn") for hint in session.insight.result.hints]

    def _next_step(self, word: str) -> str:
        view, settings = self.session.view, self.session.view.plan.settings
        if word == Phase.ENDED and settings.max_trials and view.ledger.held >= settings.max_trials:
            return "Press T for more trials."
        if word == Phase.ENDED and settings.budget_seconds and view.state.elapsed >= settings.budget_seconds:
            return "Press B for more time."
        return _NEXT_STEPS.get(word, "")

    def draw(self, width: int, height: int) -> list[Line]:
        """As many lines as it needs, up to a sixth of the screen."""
        most = max(3, self.app.size.height // 6)
        notices = self.notices()[:most]
        blocks = ((look, at_most(wrap(text, width - 4, look), most // len(notices))) for text, look in notices)
        return [[(" ▌ ", look), *line] for look, block in blocks for line in block]
