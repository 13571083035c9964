"""The lines that a headless run prints as it goes."""

import time
from collections.abc import Iterator

from lzy_tui.report.status import condition
from lzy_tui.report.view import StudyView, Update
from lzy_tui.report.words import score_text, telling_values, time_text, values_text
from lzy_tui.study.state import OVER, Phase
from lzy_tui.study.trial import Status, Trial


class Progress:
    def __init__(self, view: StudyView) -> None:
        self._view = view
        self._told = {trial.number: trial.status for trial in view.ledger.attempts.values() if not trial.live}
        self._best = view.ledger.top()
        self._condition: tuple[str, str] = (Phase.RUNNING.value, "")
        self._notices: set[str] = set()

    def lines(self, update: Update) -> Iterator[str]:
        view, clock = self._view, time.strftime("%H:%M:%S")
        top = view.ledger.top()
        for trial in update.trials:
            if trial.number not in self._told or not trial.live:
                is_best = top and top is not self._best and view.ledger.current.get(trial.number) is top
                if self._told.get(trial.number) is not trial.status:
                    yield f"{clock} {self._line(trial)}" + ("  (new best)" if is_best and not trial.live else "")
                self._told[trial.number] = trial.status
        self._best = top
        word, why = condition(view.state, view.engine)
        if word not in OVER and self._condition != (now := (word, "" if word == Phase.RUNNING else why)):
            self._condition = now
            why = f"lzy-tui resume {view.paths.typed} goes on" if word in (Phase.PAUSED, Phase.FROZEN) else now[1]
            yield f"{clock} {word}" + (f": {why}" if why else "")
        notices = set(view.state.notices.values())
        if word == Phase.RUNNING and view.state.slots and not view.state.usable and why:
            notices.add(f"waiting: {why}")
        yield from (f"{clock} {notice}" for notice in sorted(notices - self._notices))
        self._notices = notices

    def _line(self, trial: Trial) -> str:
        plan = self._view.plan
        values = values_text(telling_values(plan, trial))
        values = f"{trial.contender}: {values}" if plan.war else values
        values += f" (seed {trial.repeat})" if trial.repeat or plan.settings.repeats > 1 else ""
        if trial.live:
            return f"{trial.short} {'started':11} {'':10} {'':6}  {values}"
        numbers = f"{score_text(plan.goal.shown(trial)):>10} {time_text(trial.seconds):>6}"
        note = f"  [{trial.note}]" if trial.note and trial.status is not Status.DONE else ""
        return f"{trial.short} {trial.status:11} {numbers}  {values}{note}"
