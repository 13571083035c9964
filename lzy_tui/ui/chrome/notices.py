"""What the user should know, under the header, for as long as it holds."""

from lzy_tui.report.status import condition
from lzy_tui.study.state import Phase
from lzy_tui.ui.chrome.header import condition_look
from lzy_tui.ui.drawing.lines import Line, labelled, wrap
from lzy_tui.ui.panes import Pane

_NEXT_STEPS: dict[str, str] = {
    Phase.ENDED: "Press e to widen the scope, T for more trials, or q to leave.",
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
            found.append((f"{word.capitalize()}: {why.rstrip('.')}. {_NEXT_STEPS.get(word, '')}", condition_look(word)))
        for topic, text in state.notices.items():
            found.append((text.replace("--reuse", "press u"), "bad" if topic == "scope" else "warn"))
        return found + [(hint, "warn") for hint in session.insight.result.hints]

    def lines(self, width: int, most: int) -> list[Line]:
        blocks = [labelled((" ▌", look), wrap(text, width - 4, look), 3) for text, look in self.notices()]
        each = max(1, most // max(1, len(blocks)))
        lines = [line for block in blocks for line in block[:each]]
        return lines[:most]

    def draw(self, width: int, height: int) -> list[Line]:
        return self.lines(width, self.most_lines)

    @property
    def most_lines(self) -> int:
        return max(3, self.app.size.height // 6)
