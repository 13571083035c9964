"""One slot as a box of lines. It says more the more room it has."""

from dataclasses import dataclass

from lzy_tui.report.slots import set_apart, why_empty
from lzy_tui.report.view import Glance
from lzy_tui.report.words import time_text
from lzy_tui.study.lock import HOST
from lzy_tui.study.trial import Status, Trial
from lzy_tui.ui.drawing.lines import Line, at_most, centred, first_fit, flow, frame, joined, length, wrap
from lzy_tui.ui.drawing.marks import bar, bytes_text, lined_up, settings_parts, sparkline, status_word
from lzy_tui.ui.session import Session


def value_parts(glance: Glance, trial: Trial) -> list[Line]:
    whose = [[(trial.contender, "accent")]] * glance.plan.war + [[(f"seed {trial.repeat}", "muted")]] * bool(
        trial.repeat
    )
    return whose + settings_parts(*set_apart(glance, trial))


@dataclass(frozen=True)
class Box:
    session: Session
    slot: int
    width: int
    height: int
    selected: bool

    def empty(self) -> list[Line]:
        session, last = self.session, self.session.last_in_slot.get(self.slot)
        body = centred(why_empty(session.glance, self.slot), self.width - 4, self.height - 2)
        before: Line = []
        if last:
            before = [(f"last {last.short} ", "muted"), status_word(last.status)]
            before += [(f" {self._score(last)}", "muted")] * (session.ledger.goal.shown(last) is not None)
            if last.note and self.height > 5:
                body = [*body, [], *wrap(last.note, self.width - 4, "muted")]
        return self._frame(body, ([("empty", "muted")], []), (before, []), "border")

    def running(self, trial: Trial, now: float, values: list[Line], log: list[Line]) -> list[Line]:
        session, room = self.session, self.height - 2
        worry = session.worry(trial, now)
        body = at_most(flow(values, self.width - 4), min(3, (room + 2) // 4))
        if worry:
            body += wrap(worry, self.width - 4, "warn")[:1]
        elif trial.note:
            body += wrap(trial.note, self.width - 4, "second")[:1]
        elif (room >= 6 or not log) and trial.reason:
            body.append([(f"↳ {trial.reason}", "italic muted")])
        if room >= 9:
            body.append([("┄" * (self.width - 4), "border")])
        if (left := room - len(body)) > 0:
            body += log[-left:] or [[("no output yet", "muted")]]
        clock = self._clock(trial, now)
        bottom = (joined(values), clock[-1]) if room < 2 else self._usage(trial, clock)
        return self._frame(body, self._title(trial, bool(worry)), bottom, "warn" if worry else "border")

    def _frame(self, body: list[Line], top: tuple[Line, Line], bottom: tuple[Line, Line], look: str) -> list[Line]:
        number = (f"{self.slot} ", "bold primary" if self.selected else "bold")
        look = "primary" if self.selected else look
        return frame(body, self.width, self.height, ([number, *top[0]], top[1]), bottom, look, self.selected)

    def _score(self, trial: Trial) -> str:
        shown = self.session.ledger.goal.shown(trial)
        return lined_up(shown, self.session.glance.state.headline.score or shown)

    def _title(self, trial: Trial, stuck: bool) -> tuple[Line, Line]:
        goal, best = self.session.ledger.goal, self.session.glance.state.headline.score
        shown = goal.shown(trial)
        leads = shown is not None and best is not None and goal.sign * shown > goal.sign * best
        score = [] if shown is None else [("★ " * leads + self._score(trial), "bold best" if leads else "bold")]
        state = [("stuck?", "bold warn")] if stuck else [("frozen", "second")] * (trial.status is Status.PAUSED)
        host = [(trial.host.partition(".")[0], "accent")] if trial.host != HOST or self._cluster else []
        room = self.width - 9 - length(score)
        left = first_fit([joined([[(trial.short, "muted")], host, state]), joined([host, state])], room)
        spark = sparkline(trial.curve.scores, min(16, room - length(left) - 3))
        return left, joined([[(spark, "primary")] * bool(spark), score])

    @property
    def _cluster(self) -> bool:
        return bool(self.session.view.plan.settings.cluster)

    def _clock(self, trial: Trial, now: float) -> list[Line]:
        """From the fullest form to the shortest."""
        age, limit = trial.age(now), self.session.view.plan.settings.limit_seconds
        # Whole minutes after the first, so that a quiet study sends next to nothing.
        time = [(f"{age:.0f}s" if age < 60 else f"{age // 60:.0f}m" if age < 3600 else time_text(age), "")]
        if not limit:
            return [time]
        against = [*time, (f"/{time_text(limit).removesuffix('00s')}", "muted")]
        return [
            [*against, (" ", ""), *bar(age / limit, 8, "warn" if age > 0.8 * limit else "primary", "▰▱")],
            against,
            time,
        ]

    def _usage(self, trial: Trial, clock: list[Line]) -> tuple[Line, Line]:
        readings = self.session.readings.result
        parts: list[Line] = []
        if usage := readings.usage.get(trial.number):
            parts += [] if usage.cores is None else [[("cpu ", "muted"), (f"{usage.cores:.0%}", "")]]
            parts.append([("mem ", "muted"), (bytes_text(usage.memory), "")])
        if trial.gpus:
            gpu = readings.gpus.get(trial.gpus) if trial.host == HOST else None
            use = f" {gpu.use}%" if gpu and gpu.use is not None else ""
            parts.insert(0, [("gpu ", "muted"), (f"{trial.gpus[:12]}{use}", "")])
        right = first_fit([joined(parts[:n]) for n in range(len(parts), -1, -1)], self.width - 8 - length(clock[-1]))
        return first_fit(clock, self.width - 8 - length(right)), right
