"""The results that the models learn from: a bounded selection, however many trials there have been."""

from dataclasses import dataclass

from lzy_tui.search.auto.scale import LIMIT, merit_of
from lzy_tui.search.auto.space import Space
from lzy_tui.search.auto.trace import Trace, only_improves
from lzy_tui.search.strategy import Fate, Problem, Result
from lzy_tui.study.scope import Point

BEST, NEWEST, OTHERS = 60, 40, 60
CAPACITY = BEST + NEWEST + OTHERS + 24
FIRST = 16
"""Full curves of poor trials are the grounds for stopping, and grow rare once it has begun: the first ones stay."""


@dataclass(slots=True, eq=False)
class Trial:
    result: Result
    number: int
    merit: float | None
    seconds: float
    again: bool = False
    """It was stopped once, and is being given its full run."""
    codes: list[int] | None = None
    trace: Trace | None = None


class Memory:
    """Recording does no more than it must, as a restart replays every result: codes and traces come on demand."""

    def __init__(self, problem: Problem, space: Space) -> None:
        self.sign = -1 if problem.minimize else 1
        self._space = space
        self.numbers: dict[Point, int] = {}
        """Every point that was told, with its place in the order of launches."""
        self.trials: dict[Point, Trial] = {}
        self.pending: set[Point] = set()
        self.best: Trial | None = None
        self.endings = 0
        self.sparse = False
        """The program seems to print only improvements: no score ever fell, and full runs differ in their number."""
        self._rising = True
        self._counts: set[int] = set()

    def record(self, result: Result) -> Trial:
        point, before = result.point, self.trials.pop(result.point, None)
        merit = None if result.score is None else merit_of(result.score, self.sign)
        trial = Trial(result, self.numbers.setdefault(point, len(self.numbers)), merit, result.seconds)
        if before:
            trial.codes = before.codes
            trial.again = before.again or (before.result.fate is Fate.STOPPED and result.fate is Fate.PENDING)
        if result.fate is not Fate.KILLED:
            self.trials[point] = trial
            self._note_habits(result)
        if result.fate is Fate.PENDING:
            self.pending.add(point)
        else:
            self.pending.discard(point)
            self.endings += 1
        if before and before is self.best:
            self.best = max((t for t in self.trials.values() if t.merit is not None), key=_standing, default=None)
        elif merit is not None and point in self.trials:
            self.best = max(self.best or trial, trial, key=_standing)
        if len(self.trials) - len(self.pending) > CAPACITY:
            self._forget()
        return trial

    def _note_habits(self, result: Result) -> None:
        if not self._rising or not result.curve.packed:
            return
        self._rising = len(result.curve) == 1 or only_improves(result.curve, self.sign)
        if result.fate is Fate.DONE:
            self._counts.add(len(result.curve))
        if self.sparse != (sparse := self._rising and len(self._counts) > 1):
            self.sparse = sparse
            for trial in self.trials.values():
                trial.trace = None

    def _forget(self) -> None:
        ended = [trial for trial in self.trials.values() if trial.result.fate is not Fate.PENDING]
        older = sorted(ended[:-NEWEST], key=_standing, reverse=True)[BEST:]
        older.sort(key=lambda trial: -1 if trial.number < FIRST else trial.number * 0.618034 % 1)
        for trial in older[OTHERS:]:
            del self.trials[trial.result.point]

    def age(self, trial: Trial, seconds: float) -> None:
        """Time has passed without a score. For a sparse program, each step's worth of that is news."""
        if not (self.sparse and trial.trace):
            trial.seconds = seconds
        elif seconds - trial.seconds >= trial.trace.pace > 0:
            trial.seconds, trial.trace = seconds, None

    def codes(self, trial: Trial) -> list[int]:
        if trial.codes is None:
            trial.codes = self._space.codes(trial.result.point)
        return trial.codes

    def trace(self, trial: Trial) -> Trace | None:
        if trial.trace is None and trial.result.curve.packed:
            trial.trace = Trace.of(trial.result.curve, self.sign, trial.seconds, self.sparse)
        return trial.trace


def _standing(trial: Trial) -> tuple[float, int]:
    return (-2 * LIMIT if trial.merit is None else trial.merit), -trial.number
