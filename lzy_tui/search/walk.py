"""A classic strategy: one parameter at a time, moving only on scores that are in."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from lzy_tui.search.course import FLOOR, Course, Position, Rule
from lzy_tui.search.lattice import USED_UP, dice, random_point
from lzy_tui.search.ledger import NO_SCORE, Ledger
from lzy_tui.search.lookahead import Lookahead
from lzy_tui.search.strategy import End, Fate, Problem, Proposal, Result, Strategy, Wait
from lzy_tui.search.thermometer import heated, with_reading
from lzy_tui.study.gauge import Gauge
from lzy_tui.study.scope import Point

IDLE_STEPS = 20_000
"""A ratio such as 0.999999 would wander among known points for hours. After so many such steps it counts as cold."""


class Walk(Strategy):
    rule: ClassVar[Rule]
    anneals: ClassVar[bool] = True

    def __init__(self, problem: Problem, state: Mapping[str, Any] | None = None) -> None:
        super().__init__(problem, state)
        self._ledger = Ledger(problem)
        self._course = Course(problem, type(self).rule)
        self._lookahead = Lookahead(self._course, self._ledger, problem.slots)
        self._needed: list[Point] = []
        self._likely: list[Point] | None = None
        self._asked = False
        state = state or {}
        self._position = self._restore(state)
        self._history = tuple(state.get("history", ())) or with_reading((), self._position.temperature)
        self._move: str = state.get("move", "")
        self._taken: bool = state.get("taken", False)

    def _restore(self, state: Mapping[str, Any]) -> Position:
        scope = self.problem.scope
        start = random_point(scope, dice(self.problem.seed, "start"))
        if "here" not in state:
            return Position(start, start, self.problem.temperature, cold=not self.anneals)

        def point(saved: Mapping[str, str]) -> Point:
            pairs = zip(scope.parameters, start, strict=True)
            return scope.resolve([saved[p.name] if saved.get(p.name) in p.index else drawn for p, drawn in pairs])

        turns = {parameter.name: turn for turn, parameter in enumerate(scope.tuned)}
        at = Position(point(state["here"]), point(state["best"]), state["temperature"], turns.get(state["turn"], 0))
        at = replace(at, **{key: state[key] for key in ("step", "sweep", "moved", "cold", "ended")})
        if state["first"] != self.problem.temperature:
            return self._at_temperature(at, self.problem.temperature)
        return at

    def state(self) -> dict[str, Any]:
        at = self._position
        return {
            "here": dict(self._named(at.here)),
            "best": dict(self._named(at.best)),
            "turn": self._stepping(),
            "first": self.problem.temperature,
            **{key: getattr(at, key) for key in ("temperature", "step", "sweep", "moved", "cold", "ended")},
            "history": list(self._history),
            "move": self._move,
            "taken": self._taken,
        }

    def _named(self, point: Point) -> tuple[tuple[str, str], ...]:
        return tuple((self.problem.scope.names[axis], point[axis]) for axis in self._course.axes)

    def _stepping(self) -> str:
        tuned = self.problem.scope.tuned
        return tuned[self._position.turn].name if tuned else ""

    def tell(self, result: Result) -> None:
        self._ledger.record(result)
        if result.fate is not Fate.PENDING:
            self._likely = None

    def _merit(self, point: Point) -> float:
        return self._ledger.merits.get(point, NO_SCORE)

    def ask(self) -> Proposal | Wait | End:
        if point := self._untried(self._needed):
            return Proposal(point, self._stage())
        if not self._asked:
            self._asked = True
            self._take_in_earlier_results()
        self._advance()
        if self._position.ended:
            return End(USED_UP if self._ledger.full else "no change of one value improves on the best point")
        self._needed = list(reversed(self._course.line(self._position.here, self._position.turn)))
        if point := self._untried(self._needed):
            return Proposal(point, self._stage())
        if self._likely is None or (self._likely and not self._untried(self._likely)):
            self._likely = [] if self._ledger.full else self._lookahead.likely(self._position)
        if point := self._untried(self._likely):
            return Proposal(point, f"looking ahead of step {self._stepping()}")
        return Wait(f"waiting for the scores of {self._stage()}")

    def _untried(self, stack: list[Point]) -> Point | None:
        while stack and stack[-1] in self._ledger:
            stack.pop()
        return stack[-1] if stack else None

    def _take_in_earlier_results(self) -> None:
        """What was there before the first step has been seen too, and so has all the rest if the best is gone."""
        at, merits = self._position, self._ledger.merits
        if merits and (at.step == 0 or at.best not in merits):
            self._position = replace(at, best=max(merits, key=self._merit))

    def _advance(self) -> None:
        """Take every step whose scores are in."""
        idle = 0
        while not self._position.ended or self._reopen():
            at = self._position
            line = self._course.line(at.here, at.turn)
            if not all(point in self._ledger.merits for point in line):
                return
            if (idle := idle + 1) == IDLE_STEPS:
                self._position = replace(at, here=at.best, turn=0, moved=False, cold=True)
                continue
            self._lookahead.learn(at.turn, line)
            self._position = self._course.step(at, self._merit)
            self._note(at, line)

    def _reopen(self) -> bool:
        """An end holds only while its grounds do: an edit, a retry or a new program may have taken them away."""
        at = self._position
        around = (p for turn in range(max(1, len(self._course.axes))) for p in self._course.line(at.here, turn))
        if any(p not in self._ledger.merits or self._merit(p) > self._merit(at.here) for p in around):
            self._position = replace(at, sweep=at.sweep + 1, ended=False)
        elif self._merit(at.here) == NO_SCORE and not self._ledger.full:
            elsewhere = random_point(self.problem.scope, dice(self.problem.seed, f"start {at.step}"))
            self._position = replace(at, here=elsewhere, sweep=at.sweep + 1, ended=False)
        return not self._position.ended

    def _note(self, before: Position, line: tuple[Point, ...]) -> None:
        if self._position.temperature != before.temperature:
            self._history = with_reading(self._history, self._position.temperature)
        if len(line) == 1:
            return
        there = self._course.choose(before, self._merit)
        self._taken = there != before.here
        if not self._taken:
            there = max((point for point in line if point != before.here), key=self._merit)
        axis = self._course.axes[before.turn]
        self._move = f"{self.problem.scope.names[axis]} {before.here[axis]} → {there[axis]}"
        if self._merit(there) == NO_SCORE:
            self._move += " (no score)"
        elif self._merit(before.here) > NO_SCORE:
            gain = self._merit(there) - self._merit(before.here)
            self._move += f" ({-gain if self.problem.minimize else gain:+.3g})"

    def _stage(self) -> str:
        at = self._position
        if at.ended:
            return f"ended after sweep {at.sweep}"
        if not self._course.axes:
            return "the only configuration"
        return f"sweep {at.sweep}, step {self._stepping()}" + (" (cold)" if at.cold and self.anneals else "")

    def gauge(self) -> Gauge | None:
        if not self.anneals:
            return None
        at, first = self._position, self.problem.temperature
        current = self._named(at.here)
        return Gauge(at.temperature, first, FLOOR, self._history, self._move, self._taken, self._stage(), current)

    def heat(self, factor: float) -> None:
        if self.anneals:
            self._position = self._at_temperature(self._position, heated(self._position.temperature, factor, FLOOR))
            self._history = with_reading(self._history, self._position.temperature)
            self._likely = None

    def _at_temperature(self, at: Position, temperature: float) -> Position:
        if self.anneals and temperature > at.temperature:
            at = replace(at, cold=False, ended=False)
        return replace(at, temperature=temperature)
