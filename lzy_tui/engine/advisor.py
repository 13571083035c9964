"""The strategies, on a thread of their own, so that the engine's loop never waits for a decision."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from lzy_tui.search.strategy import End, Fate, Hint, Problem, Proposal, Result, Strategy, Wait
from lzy_tui.study.curve import Curve
from lzy_tui.study.gauge import Gauge
from lzy_tui.study.ledger import Arena, Entry, Ledger
from lzy_tui.study.plan import Contender, Plan
from lzy_tui.study.scope import Point
from lzy_tui.study.settings import SOLO_STRATEGIES
from lzy_tui.study.trial import Status, Trial
lazy from lzy_tui.search.registry import make_strategy  # on the advisor's thread, not before the first frame

_BATCH_SECONDS = 0.01
"""Proposals that are ready go out after this long, and do not wait for the rest."""


@dataclass(frozen=True)
class Question:
    news: list[tuple[Arena, Result]]
    running: dict[str, dict[Point, float]]
    """By contender: the trials that it may stop, with their running time."""
    wanted: list[str]
    """The contender drawn for each free slot."""
    heat: float = 1.0


@dataclass
class Advice:
    answers: list[tuple[str, Proposal | Wait | End]] = field(default_factory=list)
    stops: list[tuple[str, Point, str]] = field(default_factory=list)
    gauges: dict[str, Gauge | None] = field(default_factory=dict)
    states: dict[str, Any] = field(default_factory=dict)


class Advisor:
    """Made on the engine's thread, from a copy of what it needs. `consult` runs on the other."""

    def __init__(self, ledger: Ledger, slots: int, states: Mapping[str, Any]) -> None:
        self._plan, self._lineage, self._slots, self._states = ledger.plan, ledger.lineage, slots, dict(states)
        self._arena_of = ledger.arena_of
        self._known = [(e.arena, result_of(e, ledger)) for arena in ledger.arenas for e in arena.entries.values()]
        self._history = ledger.history()
        self._strategies: dict[str, Strategy] = {}

    def consult(self, question: Question) -> Advice:
        if not self._strategies:
            self._build()
        for arena, result in question.news:
            self._tell(arena, result)
        advice = Advice()
        for name, strategy in self._strategies.items():
            if question.heat != 1:
                strategy.heat(question.heat)
            if running := question.running.get(name):
                advice.stops += [(name, point, why) for point, why in strategy.hopeless(running).items()]
        began, resting = time.monotonic(), set()
        for name in question.wanted:
            if name in resting or (advice.answers and time.monotonic() - began > _BATCH_SECONDS):
                continue
            advice.answers.append((name, answer := self._strategies[name].ask()))
            if isinstance(answer, Proposal):
                self._tell(self._arena_of[name], Result(answer.point, Fate.PENDING))
            else:
                resting.add(name)
        for name, strategy in self._strategies.items():
            advice.gauges[name] = strategy.gauge()
            advice.states[_state_key(self._plan, self._plan.contenders[name])] = strategy.state()
        return advice

    def _build(self) -> None:
        plan, settings = self._plan, self._plan.settings
        for place, contender in enumerate(plan.contenders.values()):
            problem = Problem(
                contender.scope,
                plan.goal.minimize,
                self._slots,
                settings.seed + place,
                settings.temperature,
                settings.cooling,
                early_stop=settings.early_stop and settings.repeats == 1,
                budgeted=bool(settings.max_trials or settings.budget or contender.max_trials),
            )
            strategy = make_strategy(contender.strategy, problem, self._states.get(_state_key(plan, contender)))
            self._strategies[contender.name] = strategy
            for hint in self._hints(contender, self._history):
                strategy.hint(hint)
        for arena, result in self._known:
            self._tell(arena, result)
        self._known, self._history = [], []

    def _hints(self, contender: Contender, history: Iterable[Trial]) -> Iterator[Hint]:
        for trial in history:
            same_program = self._lineage.resolve(trial.version) == self._arena_of[contender.name].version
            score = self._plan.goal.score(trial)
            if score is not None and trial.status is not Status.KILLED and is_kin(self._plan, trial, contender):
                yield Hint(trial.config, score, same_program)

    def _tell(self, arena: Arena, result: Result) -> None:
        for contender in arena.contenders:
            self._strategies[contender.name].tell(result)


def is_kin(plan: Plan, trial: Trial, contender: Contender) -> bool:
    """Whether the trial ran some version of this contender's program, as far as the plan says."""
    if chooser := plan.contenders.get(trial.contender):
        return chooser.command == contender.command
    return trial.contender in SOLO_STRATEGIES and contender.command == plan.settings.command


def result_of(entry: Entry, ledger: Ledger) -> Result:
    """What a strategy is told of a configuration: its repeats as one."""
    trials = [entry.trials.get(seed) for seed in ledger.plan.search_seeds]
    statuses = {trial.status if trial else Status.INTERRUPTED for trial in trials}
    if Status.STOPPED in statuses:
        fate = Fate.STOPPED
    elif statuses & {Status.RUNNING, Status.PAUSED, Status.INTERRUPTED}:
        fate = Fate.PENDING
    else:
        fate = Fate.DONE if statuses == {Status.DONE} else Fate.KILLED if Status.KILLED in statuses else Fate.CUT
    score = entry.score if entry.rank[0] and fate not in (Fate.PENDING, Fate.STOPPED) else None
    ran = [trial for trial in trials if trial and trial.status is not Status.INTERRUPTED]
    curve = ran[0].curve if len(ran) == len(trials) == 1 else Curve()
    if ledger.goal.take_best and len(curve) > 1:
        peaks = accumulate(curve.scores, min if ledger.goal.minimize else max)
        curve = Curve.of(zip(curve.steps, curve.seconds, peaks, strict=True))
    return Result(entry.point, fate, score, curve, sum(trial.seconds for trial in ran) / max(1, len(ran)))


def _state_key(plan: Plan, contender: Contender) -> str:
    """A strategy starts afresh when what it was started with changes."""
    settings = plan.settings
    return f"{contender.name} {contender.strategy} {settings.seed} {settings.temperature} {settings.cooling}"
