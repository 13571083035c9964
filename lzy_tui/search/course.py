"""The rules that the classic strategies share: steps, sweeps, cooling and the end.

They are pure, so that the look-ahead can play the very same rules forward on guessed scores.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from lzy_tui.search.lattice import dice
from lzy_tui.search.strategy import Problem
from lzy_tui.study.scope import Point

FLOOR = 0.001

type Rule = Callable[[Sequence[float], int, float, random.Random], int]
"""From the merits of a parameter's values, the current one's place and the temperature: the place to move to."""


@dataclass(frozen=True, slots=True)
class Position:
    here: Point
    best: Point
    """The best that the steps themselves have scored. What only the look-ahead found must not change the steps."""
    temperature: float
    turn: int = 0
    """Which of the tuned parameters steps next."""
    step: int = 0
    sweep: int = 1
    moved: bool = False
    cold: bool = False
    """The temperature can fall no further, and the walk finishes as `base`."""
    ended: bool = False


def best_value(merits: Sequence[float], current: int, temperature: float, draws: random.Random) -> int:
    """The rule of `base`."""
    top = max(merits)
    return current if merits[current] == top else merits.index(top)


class Course:
    def __init__(self, problem: Problem, rule: Rule) -> None:
        self._problem, self._rule = problem, rule
        self.axes = [problem.scope.axis[parameter.name] for parameter in problem.scope.tuned]
        self.line = lru_cache(maxsize=64)(self._line)

    def _line(self, here: Point, turn: int) -> tuple[Point, ...]:
        """The points that a step scores."""
        scope = self._problem.scope
        if not self.axes or not scope.active(here, axis := self.axes[turn]):
            return (here,)
        return tuple(scope.resolve((*here[:axis], v, *here[axis + 1 :])) for v in scope.parameters[axis].values)

    def choose(self, at: Position, merit: Callable[[Point], float]) -> Point:
        if len(line := self.line(at.here, at.turn)) == 1:
            return at.here
        rule = best_value if at.cold else self._rule
        draws = dice(self._problem.seed, at.step)
        return line[rule([merit(point) for point in line], line.index(at.here), at.temperature, draws)]

    def step(self, at: Position, merit: Callable[[Point], float]) -> Position:
        line, there = self.line(at.here, at.turn), self.choose(at, merit)
        best = max((at.best, there, *line), key=merit)
        at = replace(at, here=there, best=best, turn=at.turn + 1, step=at.step + 1, moved=at.moved or there != at.here)
        return at if at.turn < len(self.axes) else self._after_sweep(at, merit)

    def _after_sweep(self, at: Position, merit: Callable[[Point], float]) -> Position:
        following = replace(at, turn=0, sweep=at.sweep + 1, moved=False)
        if not at.moved:
            if merit(at.here) >= merit(at.best):
                return replace(following, sweep=at.sweep, ended=True)
            following = replace(following, here=at.best)
        if at.cold:
            return following
        if FLOOR <= (cooler := at.temperature * self._problem.cooling) < at.temperature:
            return replace(following, temperature=cooler)
        return replace(following, here=at.best, cold=True)
