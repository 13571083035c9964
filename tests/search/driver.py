"""Drives a strategy as the engine does, on a simulated clock, and checks the interface on the way."""

import json
import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lzy_tui.search.registry import make_strategy
from lzy_tui.search.strategy import End, Fate, Problem, Proposal, Result
from lzy_tui.study.curve import Curve
from lzy_tui.study.scope import Point, Scope
from lzy_tui.study.scope_file import parse_scope

Program = Callable[[Mapping[str, str]], float | Sequence[float] | None]
"""The score of some values, or all the scores that they print, or None for a crash."""


def scope_of(*lines: str) -> Scope:
    return parse_scope("\n".join(lines), "scope")


def cube(names: int, values: int) -> Scope:
    return scope_of(*(f"p{name},@int 0 {values - 1}" for name in range(names)))


def bowl(values: Mapping[str, str]) -> float:
    """Peaks at 0, where p0 is 1, p1 is 2, p2 is 3, p3 is 1 and so on."""
    return -sum((int(value) - 1 - axis % 3) ** 2 for axis, value in enumerate(values.values())) / 10


def rugged(values: Mapping[str, str]) -> float:
    return bowl(values) + 0.3 * random.Random(str(values)).random()


def uneven_seconds(values: Mapping[str, str]) -> float:
    return random.Random(f"seconds {values}").uniform(0.2, 1)


@dataclass
class Trial:
    began: float
    seconds: float
    scores: Sequence[float]
    readings: list[tuple[float, float, float]] = field(default_factory=list)

    @property
    def next_news(self) -> float:
        return self.began + self.seconds * (len(self.readings) + 1) / max(1, len(self.scores))


class Driver:
    def __init__(self, name, scope, program: Program, seconds=uneven_seconds, **options):
        self.name, self.program, self.seconds = name, program, seconds
        self.problem = Problem(scope, **options)
        self.strategy = make_strategy(name, self.problem)
        self.results: dict[Point, Result] = {}
        self.running: dict[Point, Trial] = {}
        self.launched: list[Proposal] = []
        self.stops: dict[Point, str] = {}
        self.end: End | None = None
        self.now = self.busy = 0.0

    def values(self, point: Point) -> dict[str, str]:
        return dict(zip(self.problem.scope.names, point, strict=True))

    def tell(self, result: Result) -> None:
        self.results[result.point] = result
        self.strategy.tell(result)

    def restart(self, **changes) -> Driver:
        self.problem = replace(self.problem, **changes)
        self.strategy = make_strategy(
            self.name, self.problem, json.loads(json.dumps(self.strategy.state(), allow_nan=False))
        )
        self.results = {point: r for point, r in self.results.items() if self.problem.scope.holds(point)}
        for result in self.results.values():
            self.strategy.tell(result)
        return self

    def run(self, trials: float = math.inf, each_turn: Callable[[Driver], object] = lambda _: None) -> Driver:
        """Until the end, or until so many have been launched in all."""
        while True:
            self._fill(trials)
            each_turn(self)
            if not self.running:
                assert self.end or len(self.launched) >= trials, "it waits for nothing"
                return self
            self._advance()

    def _fill(self, trials: float) -> None:
        scope = self.problem.scope
        while len(self.running) < self.problem.slots and len(self.launched) < trials:
            answer = self.strategy.ask()
            assert answer.reason
            self.end = answer if isinstance(answer, End) else None
            if not isinstance(answer, Proposal):
                return
            point = answer.point
            assert scope.holds(point) and scope.resolve(point) == point
            assert point not in self.results or self.results[point].fate is Fate.STOPPED
            scores = self.program(self.values(point))
            scores = [scores] if isinstance(scores, int | float) else scores or []
            self.running[point] = Trial(self.now, self.seconds(self.values(point)), scores)
            self.launched.append(answer)
            self.tell(Result(point, Fate.PENDING))

    def _advance(self) -> None:
        point, trial = min(self.running.items(), key=lambda item: item[1].next_news)
        self.busy += len(self.running) * (trial.next_news - self.now)
        self.now = trial.next_news
        if not trial.scores:
            self._report(point, Fate.CUT)
        else:
            step = len(trial.readings)
            trial.readings.append((step + 1, self.now - trial.began, trial.scores[step]))
            self._report(point, Fate.DONE if step + 1 == len(trial.scores) else Fate.PENDING)
        for point, reason in self.strategy.hopeless({p: self.now - t.began for p, t in self.running.items()}).items():
            self.stops[point] = reason
            self._report(point, Fate.STOPPED)

    def _report(self, point: Point, fate: Fate) -> None:
        trial = self.running[point] if fate is Fate.PENDING else self.running.pop(point)
        score = trial.scores[-1] if fate is Fate.DONE else None
        self.tell(Result(point, fate, score, Curve.of(trial.readings), self.now - trial.began))

    @property
    def points(self) -> list[Point]:
        return [proposal.point for proposal in self.launched]

    @property
    def best(self) -> Result:
        scored = [result for result in self.results.values() if result.score is not None]
        return (min if self.problem.minimize else max)(scored, key=lambda result: result.score)
