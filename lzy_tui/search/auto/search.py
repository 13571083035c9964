"""The strategy itself: it joins the memory, the planner, the referee and the schedule."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lzy_tui.search.auto.candidates import Candidates
from lzy_tui.search.auto.lore import Hints, Lore
from lzy_tui.search.auto.memory import CAPACITY, Memory, Trial
from lzy_tui.search.auto.planner import Plan, Planner
from lzy_tui.search.auto.referee import Referee
from lzy_tui.search.auto.schedule import FLOOR, Schedule
from lzy_tui.search.auto.space import ABSENT, Codes, Space
from lzy_tui.search.lattice import USED_UP, Lattice, dice
from lzy_tui.search.strategy import End, Fate, Hint, Problem, Proposal, Result, Strategy
from lzy_tui.study.gauge import Gauge
from lzy_tui.study.scope import Point

OPENING = 4
"""Trials are spread over the scope until so many have been started, and one has a score."""
NEW_VALUES = 4
"""If an edit leaves a parameter with at most this many untried values, each is tried at the best point."""


@cache
def _prepare_process() -> None:
    """Environment variables could do both things, but the trials would inherit them."""
    threadpool_limits(1, "blas")  # the cores are the trials'
    # Once glibc has freed a block this large, it keeps smaller ones for reuse (M_MMAP_THRESHOLD in mallopt(3)).
    # Else a decision's arrays come fresh from the system each time, and their page faults are a sixth of its time.
    np.empty(16 << 20, np.uint8)


class Auto(Strategy):
    def __init__(self, problem: Problem, state: Mapping[str, Any] | None = None) -> None:
        super().__init__(problem, state)
        _prepare_process()
        self._space = Space(problem.scope)
        self._memory = Memory(problem, self._space)
        self._hints = Hints(self._memory.sign)
        self._candidates = Candidates(self._space, np.random.default_rng(dice(problem.seed, "auto").getrandbits(64)))
        self._opening = np.concatenate([self._candidates.spread(max(problem.slots, OPENING)) for _ in range(2)])
        self._planner = Planner(self._space, self._memory, self._candidates, problem.early_stop)
        self._referee = Referee(self._memory)
        self._schedule = Schedule(problem, self._memory, state or {})
        self._remaining = Lattice(problem.scope).scattered(problem.seed)
        self._plan: Plan | None = None
        self._planned_at = -1
        self._news = True
        self._last_move: tuple[Trial, Trial] | None = None

    def tell(self, result: Result) -> None:
        leader = self._memory.best
        trial = self._memory.record(result)
        self._news = True
        if leader and leader.result.point != result.point and result.fate is Fate.DONE:
            self._last_move = leader, trial

    def hint(self, hint: Hint) -> None:
        self._hints.add(hint)
        self.__dict__.pop("_lore", None)

    @cached_property
    def _lore(self) -> Lore | None:
        return Lore(self._space, self._hints) if self._hints.groups and self._space.axes else None

    def _replan(self) -> Plan:
        if self._news or not self._plan:
            self._plan = self._planner.plan(self._schedule.temperature, self._lore)
            self._planned_at, self._news = self._memory.endings, False
        return self._plan

    def ask(self) -> Proposal | End:
        tried = len(self._memory.numbers)
        if self._schedule.exhausted():
            return End(f"no better score in the last {self._schedule.barren} trials")
        if tried >= self.problem.scope.size:
            # With more trials than the memory holds, a restart might remember others, and run one of them again.
            return (tried <= CAPACITY and self._second_chance()) or End(USED_UP)
        proposal = self._new_value() or self._from_opening() or self._second_chance() or self._from_model()
        self._schedule.cool()
        return proposal or Proposal(next(self._untried(self._remaining)), "one of those left")

    def _untried(self, points: Iterable[Point]) -> Iterator[Point]:
        return (point for point in points if point not in self._memory.numbers)

    def _first(self, codes: Codes, reason: str) -> Proposal | None:
        point = next(self._untried(map(self._space.point, codes)), None)
        return Proposal(point, reason) if point else None

    def _from_opening(self) -> Proposal | None:
        if not self._space.axes or (self._memory.best and len(self._memory.trials) >= OPENING):
            return None
        if self._lore:
            leaders = self._lore.leaders(len(self._opening) // 4)
            whole = np.where(leaders == ABSENT, self._opening[: len(leaders)], leaders)
            if proposal := self._first(whole, "like a leader of the earlier results"):
                return proposal
        reason = "opening: spread over the scope"
        return self._first(self._opening, reason) or self._first(self._planner.blind(), reason)

    @cached_property
    def _new_values(self) -> list[tuple[int, str]]:
        added: list[tuple[int, str]] = []
        for axis, place in zip(self._space.axes, self._space.places, strict=True):
            untried = axis.parameter.index.keys() - {point[place] for point in self._memory.numbers}
            if len(untried) <= NEW_VALUES:
                added += [(place, value) for value in sorted(untried)]
        return added

    def _new_value(self) -> Proposal | None:
        while self._schedule.edited and (best := self._memory.best) and self._new_values:
            place, value = self._new_values.pop()
            point = self.problem.scope.resolve((*best.result.point[:place], value, *best.result.point[place + 1 :]))
            if point not in self._memory.numbers:
                return Proposal(point, f"the best, with the new {self.problem.scope.names[place]} {value}")
        return None

    def _second_chance(self) -> Proposal | None:
        if self._memory.best and self._space.axes and (point := self._referee.pardoned(self._replan())):
            return Proposal(point, "stopped too soon: later curves say that it may win")
        return None

    def _from_model(self) -> Proposal | None:
        if not (best := self._memory.best) or not (point := (plan := self._replan()).point):
            return None
        expected = self._memory.sign * plan.outlook.expected_merit(np.array(self._space.codes(point)))
        changes = self._changes(best.result.point, point)
        where = f"the best, with {', '.join(changes)}" if len(changes) <= 2 else f"exploring {len(changes)} changes"
        return Proposal(point, f"{where}; expects {expected:.4g}")

    def _changes(self, old: Point, new: Point) -> list[str]:
        return [f"{name} {a} → {b}" for name, a, b in zip(self.problem.scope.names, old, new, strict=True) if a != b]

    def hopeless(self, running: Mapping[Point, float]) -> dict[Point, str]:
        trials = [self._memory.trials[point] for point in running if point in self._memory.pending]
        for trial in trials:
            self._memory.age(trial, running[trial.result.point])
        trials = [trial for trial in trials if not trial.again and (t := self._memory.trace(trial)) and t.reached]
        if not (self.problem.early_stop and trials and self._memory.best):
            return {}
        current = self._plan if self._planned_at == self._memory.endings else None
        return self._referee.hopeless(trials, current or self._replan())

    def state(self) -> dict[str, Any]:
        return self._schedule.state()

    def heat(self, factor: float) -> None:
        self._schedule.heat(factor)
        self._news = True

    def _move(self) -> tuple[str, bool]:
        """The newest finished trial against the best before it, and whether it took its place."""
        if not self._last_move:
            return "", False
        leader, trial = self._last_move
        gain = (trial.merit or 0) - (leader.merit or 0)
        changes = self._changes(leader.result.point, trial.result.point)
        more = f" and {len(changes) - 2} more" if len(changes) > 2 else ""
        return f"{', '.join(changes[:2])}{more} ({self._memory.sign * gain:+.3g})", gain > 0

    def gauge(self) -> Gauge:
        schedule, best, names = self._schedule, self._memory.best, self.problem.scope.names
        stage = f"trial {len(self._memory.numbers)}, {schedule.barren} since the best" if best else "opening"
        current = tuple((names[place], best.result.point[place]) for place in self._space.places) if best else ()
        move, taken = self._move()
        first = self.problem.temperature
        return Gauge(schedule.temperature, first, FLOOR, schedule.history, move, taken, stage, current)
