"""What is known of a trial, as a pane that scrolls."""

from collections.abc import Callable

from lzy_tui.report.confidence import spread_of
from lzy_tui.report.dossier import facts
from lzy_tui.report.words import telling_values
from lzy_tui.study.trial import BROKEN, Trial
from lzy_tui.ui.drawing.ansi import coloured
from lzy_tui.ui.drawing.canvas import within
from lzy_tui.ui.drawing.lines import Line, centred, flow, labelled, wrap
from lzy_tui.ui.drawing.marks import STATUS_LOOKS, settings_parts, status_word
from lzy_tui.ui.panes import CursorPane
from lzy_tui.ui.session import Session

_INDENT = 8
_LAST_WORDS = 8


class Facts(CursorPane):
    """A `brief` one has the values, the reasons and the end of the log. A full one has the config and all else."""

    TICKS = True

    def __init__(self, session: Session, trial: Callable[[], Trial | None], brief: bool) -> None:
        super().__init__(session)
        self._trial, self._brief = trial, brief
        self._top, self._scrolled_for = 0, 0

    @property
    def trial(self) -> Trial | None:
        return self._trial()

    def move(self, across: int, down: int) -> None:
        self._top += down

    def draw(self, width: int, height: int) -> list[Line]:
        if not (trial := self.trial):
            return self.framed(centred("The trial under the cursor is shown here.", width - 4, height - 2), "Trial")
        lines = self._summary(trial, width - 4) if self._brief else self._whole_story(trial, width - 4)
        self._top = within(self._top, len(lines) - height + 3) if self._scrolled_for == trial.number else 0
        self._scrolled_for = trial.number
        more = [("▾ more", "muted")] * (self._top + height - 2 < len(lines))
        return self.framed(lines[self._top :], f"Trial {trial.short}", [status_word(trial.status)], ([], more))

    def _facts(self, trial: Trial, labels: list[str], width: int) -> list[Line]:
        ledger = self.session.ledger
        known = facts(self.session.paths, ledger.plan, trial)
        if (
            (entry := ledger.current.get(trial.number))
            and len(entry.trials) > 1
            and (spread := spread_of(ledger, entry))
        ):
            known["repeats"] = str(spread)
        lines = []
        for label in labels:
            look = {"note": STATUS_LOOKS[trial.status], "score": "bold"}.get(label, "")
            if label in known:
                lines += labelled((label, "muted"), wrap(known[label], width - _INDENT, look), _INDENT)
        return lines

    def _summary(self, trial: Trial, width: int) -> list[Line]:
        values = flow(settings_parts(telling_values(self.session.view.plan, trial)), width - _INDENT)
        first = self._facts(trial, ["note"], width) + labelled(("values", "muted"), values, _INDENT)
        rest = self._facts(trial, ["repeats", "chosen", "peak", "last", "exit", "started", "where", "gpu"], width)
        (log, size), room = self.session.log_of(trial), self.outer_size.height - 2 - len(first)
        count = max(2, min(_LAST_WORDS, room)) if trial.status in BROKEN else room - len(rest)
        tail = labelled(("log", "muted"), [coloured(text) for _, text in log.before(size, count)], _INDENT)
        return first + (tail + rest if trial.status in BROKEN else rest + tail)

    def _whole_story(self, trial: Trial, width: int) -> list[Line]:
        lines = self._facts(trial, ["note", "score", "peak", "repeats", "chosen"], width)
        for line in self.session.paths.attempt(trial).config_text(trial.config, trial.repeat).splitlines():
            name, _, value = line.partition(" = ")
            indent = min(len(name) + 3, width // 2)
            lines += labelled((f"{name} = ", "second"), wrap(value, width - indent) or [[]], indent)
        rest = ["last", "time", "exit", "started", "seed", "where", "gpu", "version", "command", "log", "files"]
        return [*lines, [], *self._facts(trial, rest, width)]
