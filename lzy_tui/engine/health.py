"""Telling a broken program or machine from bad values, so that the values are never blamed for it."""

import random
import time
from dataclasses import dataclass, field

from lzy_tui.engine.agenda import Why, Wish, owner
from lzy_tui.study.ledger import Arena, Ledger
from lzy_tui.study.scope import Point
from lzy_tui.study.trial import BROKEN, Status, Trial

STREAK = 8
STREAK_DESPITE_OLD_TRIALS = 24
"""When a GPU fills up, new trials die while old ones go on, so an old one's score is proof for only this long."""
FAR_APART = 3
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 2.0, 60.0


@dataclass
class Health:
    """Of one version of a program. Only the streak outlasts the engine: a restart tries a held program anew."""

    streak: list[int] = field(default_factory=list)
    """The numbers of the trials in a row that ended without a score."""
    testing: bool = False
    holds: int = 0
    """How many tests have failed in a row."""
    retry_at: float = 0.0
    error: str = ""
    probed_after: int = 0
    """While probes judge the program, trials up to this number started too early to speak for it."""
    tested: bool = False
    """A trial of the present test has ended without a score."""

    @property
    def blocked(self) -> bool:
        """Only tests may start."""
        return self.testing or self.holds > 0

    def note(self, trial: Trial) -> None:
        if trial.last is not None and trial.status is not Status.INTERRUPTED:
            if trial.number > self.probed_after:
                self.streak, self.testing, self.holds, self.tested, self.probed_after = [], False, 0, False, 0
        elif trial.status in BROKEN:
            self.error = trial.note
            self.tested |= self.testing and trial.reason == Why.TEST
            if not trial.probe:
                self.streak.append(trial.number)

    def review(self, ledger: Ledger, arena: Arena, waiting: bool) -> tuple[list[Wish], list[int]]:
        """The tests to run now, and the trials to excuse. `waiting`: a test is about to start."""
        if not (self.streak or self.blocked):
            return [], []
        live = [trial for trial in ledger.live.values() if ledger.lineage.resolve(trial.version) == arena.version]
        if not self.blocked:
            if len(self.streak) < STREAK:
                return [], []
            if scoring := [trial.number for trial in live if trial.last is not None]:
                self.streak = [] if max(scoring) > min(self.streak) else self.streak
                if len(self.streak) < STREAK_DESPITE_OLD_TRIALS:
                    return [], []
        elif not self.testing and time.monotonic() < self.retry_at:
            return [], self._excuse()
        if waiting or any(trial.reason == Why.TEST for trial in live):
            return [], []
        self.testing = True
        if not self.tested and (tests := self._tests(ledger, arena)):
            return tests, []
        if live and not _scored(ledger, arena):
            return [], []  # with nothing that has scored to compare with, these may yet show that it works
        self.testing, self.tested, self.holds = False, False, self.holds + 1
        wait = min(LONGEST_WAIT_SECONDS, FIRST_WAIT_SECONDS * 2 ** min(10, self.holds - 1))
        self.retry_at = time.monotonic() + wait
        return [], self._excuse()

    def _excuse(self) -> list[int]:
        excused, self.streak = self.streak, []
        return excused

    def _tests(self, ledger: Ledger, arena: Arena) -> list[Wish]:
        if scored := _scored(ledger, arena):
            entry = ledger.current[min(scored, key=lambda trial: (trial.live, not trial.slot, trial.seconds)).number]
            self.probed_after = self.probed_after or len(ledger.attempts)
            return [Wish(owner(entry), entry.point, entry.trial.repeat, Why.TEST, probe=True)]
        name = arena.contenders[0].name
        if self.holds and (again := [e for e in arena.entries.values() if e.trial.status is Status.INTERRUPTED]):
            return [Wish(name, e.point, 0, Why.TEST) for e in sorted(again, key=lambda e: e.trial.number)[:1]]
        limit = ledger.plan.settings.max_trials
        room = min(FAR_APART, limit - ledger.held) if limit else FAR_APART
        return [Wish(name, point, 0, Why.TEST) for point in _far_apart(arena, room, len(ledger.attempts))]


def _scored(ledger: Ledger, arena: Arena) -> list[Trial]:
    trials = (entry.trial for entry in arena.entries.values())
    return [trial for trial in trials if trial.number in ledger.current and ledger.goal.shown(trial) is not None]


def _far_apart(arena: Arena, count: int, seed: int) -> list[Point]:
    """Untried points, each as unlike the tried ones and the others as a random sample allows."""
    scope, draw = arena.scope, random.Random(seed)
    sample = {scope.resolve([draw.choice(p.values) for p in scope.parameters]): None for _ in range(200)}
    untried = [point for point in sample if point not in arena.entries]
    known, chosen = list(arena.entries)[-30:], list[Point]()

    def gap(a: Point, b: Point) -> float:
        axes = zip(scope.parameters, a, b, strict=True)
        return sum(1 + abs(p.index[x] - p.index[y]) / len(p.values) for p, x, y in axes if x != y)

    while untried and len(chosen) < count:
        chosen.append(max(untried, key=lambda point: min((gap(point, k) for k in known + chosen), default=0)))
        untried.remove(chosen[-1])
    return chosen
