"""The ledger: which trials count under the present scope and program, and how they rank."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lzy_tui.study.lineage import Lineage
from lzy_tui.study.plan import Contender, Plan
from lzy_tui.study.scope import Point, Scope
from lzy_tui.study.state import Headline
from lzy_tui.study.trial import Goal, Status, Trial


@dataclass(eq=False, slots=True)
class Entry:
    """One configuration, with the attempt that stands for each of its repeats."""

    arena: Arena
    point: Point
    twin: bool
    """An earlier arena with the same program holds these trials too, and is the one that counts them."""
    trials: dict[int, Trial] = field(default_factory=dict)
    score: float | None = None
    """The mean of the scores that count, over the search's own repeats."""
    rank: tuple[bool, float] = (False, -math.inf)
    """Larger is better. A configuration with a score for every repeat ranks above any that lacks one."""

    @property
    def trial(self) -> Trial:
        """The first repeat, which stands for them all."""
        return self.trials[min(self.trials)]


@dataclass(eq=False)
class Arena:
    """A version of a program under a scope. Contenders that have both in common share their results."""

    version: str
    scope: Scope
    contenders: list[Contender] = field(default_factory=list)
    entries: dict[Point, Entry] = field(default_factory=dict)


class Ledger:
    """Each new trial costs the same however many there are. A new plan or lineage takes a new ledger."""

    def __init__(self, plan: Plan, lineage: Lineage, trials: Iterable[Trial] = ()) -> None:
        self.plan, self.lineage, self.goal = plan, lineage, plan.goal
        self.attempts: dict[int, Trial] = {}
        """Every attempt there has been, by number."""
        self.current: dict[int, Entry] = {}
        """The numbers of the attempts that stand for a trial of the present scope and program."""
        self.live: dict[int, Trial] = {}
        self.counts: Counter[Status] = Counter()
        self.launched: Counter[str] = Counter()
        """The search's current trials, by the contender that chose them: no interrupted ones, no confirmations."""
        self.arenas: list[Arena] = []
        self.arena_of: dict[str, Arena] = {}
        self._top: dict[str | None, Entry | None] = {}
        self._finalists: list[Entry] | None = None
        for contender in plan.contenders.values():
            version = lineage.current.get(contender.name, "")
            arena = next((a for a in self.arenas if (a.version, a.scope) == (version, contender.scope)), None)
            if not arena:
                self.arenas.append(arena := Arena(version, contender.scope))
            arena.contenders.append(contender)
            self.arena_of[contender.name] = arena
        for trial in trials:
            self.record(trial)

    def record(self, trial: Trial) -> list[Entry]:
        """Take in a new attempt, or news of a known one. Returns the entries that it changed."""
        self.attempts[trial.number] = trial
        if trial.live:
            self.live[trial.number] = trial
        else:
            self.live.pop(trial.number, None)
        touched: list[Entry] = []
        version = None if trial.probe else self.lineage.resolve(trial.version)
        for arena in self.arenas:
            if arena.version == version and (point := self.project(trial, arena.scope)):
                if not (entry := arena.entries.get(point)):
                    entry = arena.entries[point] = Entry(arena, point, twin=bool(touched))
                self._place(entry, trial)
                touched.append(entry)
        return touched

    def project(self, trial: Trial, scope: Scope) -> Point | None:
        """The point of `scope` that the trial ran, if any."""
        point = trial.values
        if self.plan.assumptions or trial.names != scope.names:
            values = self.plan.assumed(trial, scope)
            if values.keys() != scope.axis.keys():
                return None
            point = tuple(values[name] for name in scope.names)
        if scope.conditional:
            point = scope.resolve(point)
        return point if scope.holds(point) else None

    def _place(self, entry: Entry, trial: Trial) -> None:
        old = entry.trials.get(trial.repeat)
        if old and old.number != trial.number and not displaces(self.goal, trial, old):
            return
        before = None if entry.score is None else _standing(entry)
        entry.trials[trial.repeat] = trial
        scores = self.scores(entry, self.plan.search_seeds)
        entry.score = mean(scores) if scores else None
        worth = -math.inf if entry.score is None else self.goal.sign * entry.score
        entry.rank = (len(scores) == len(self.plan.search_seeds), worth)
        if entry.twin:
            return
        searched = trial.repeat in self.plan.search_seeds
        if old:
            del self.current[old.number]
            self.counts[old.status] -= 1
            self.launched[old.contender] -= searched and old.status is not Status.INTERRUPTED
        self.current[trial.number] = entry
        self.counts[trial.status] += 1
        self.launched[trial.contender] += searched and trial.status is not Status.INTERRUPTED
        if (self._top or self._finalists is not None) and before != (None if entry.score is None else _standing(entry)):
            self._rank_again(entry, fell=before is not None and _standing(entry) < before)

    def _rank_again(self, entry: Entry, fell: bool) -> None:
        self._finalists = None
        for name, top in list(self._top.items()):
            if top is entry and fell:
                del self._top[name]
            elif name in (None, entry.trial.contender) and entry.score is not None:
                self._top[name] = max(top, entry, key=_standing) if top else entry

    def scores(self, entry: Entry, seeds: range) -> list[float]:
        """The scores that count among these repeats."""
        score = self.goal.score
        return [s for repeat, trial in entry.trials.items() if repeat in seeds and (s := score(trial)) is not None]

    def entries(self) -> Iterator[Entry]:
        return (entry for arena in self.arenas for entry in arena.entries.values() if not entry.twin)

    def trials(self) -> list[Trial]:
        """The current trials, oldest first."""
        return [self.attempts[number] for number in sorted(self.current)]

    def history(self) -> list[Trial]:
        """The last attempt of each trial that is not current: other versions, and values outside the scope."""
        if len(self.current) == len(self.attempts):
            return []
        standing = {self.attempts[number].id for number in self.current}
        latest = {trial.id: trial for trial in self.attempts.values() if not trial.probe and trial.id not in standing}
        return sorted(latest.values(), key=lambda trial: trial.number)

    @property
    def held(self) -> int:
        """The trials that count towards `--max-trials`."""
        return self.launched.total()

    def leaders(self, count: int, contender: str | None = None) -> list[Entry]:
        """The best configurations by the search's own scores. Of equals, the earlier wins."""
        scored = (e for e in self.entries() if e.score is not None and contender in (None, e.trial.contender))
        return heapq.nlargest(count, scored, key=_standing)

    def top(self, contender: str | None = None) -> Entry | None:
        if contender not in self._top:
            self._top[contender] = next(iter(self.leaders(1, contender)), None)
        return self._top[contender]

    def finalists(self) -> list[Entry]:
        if self._finalists is None:
            self._finalists = self.leaders(self.plan.confirm)
        return self._finalists

    def confirmed(self) -> list[Entry]:
        """The finalists, best first by their fresh seeds, once all of those have ended."""

        def ended(entry: Entry) -> bool:
            trials = [entry.trials.get(seed) for seed in self.plan.fresh_seeds]
            return all(trial and not trial.live and trial.status is not Status.INTERRUPTED for trial in trials)

        if not (self.plan.confirm and (top := self.top()) and ended(top) and all(map(ended, self.finalists()))):
            return []
        fresh = {entry: scores for entry in self.finalists() if (scores := self.scores(entry, self.plan.fresh_seeds))}
        most = len(self.plan.fresh_seeds) / 2  # one lost run does not cost a finalist its place
        return sorted(fresh, key=lambda e: (len(fresh[e]) > most, self.goal.sign * mean(fresh[e])), reverse=True)

    def best(self) -> tuple[Entry, list[float]] | None:
        """The winner and the scores that it is judged by: those of its fresh seeds, once it is confirmed."""
        if confirmed := self.confirmed():
            return confirmed[0], self.scores(confirmed[0], self.plan.fresh_seeds)
        return (top, self.scores(top, self.plan.search_seeds)) if (top := self.top()) else None

    def headline(self) -> Headline:
        counts = {status.value: self.counts[status] for status in Status if self.counts[status]}
        if not (best := self.best()):
            return Headline(counts)
        entry, scores = best
        # Where a run that counts is not done, that one stands for the winner, so that its status is shown.
        cut_short = (t for t in entry.trials.values() if t.status is not Status.DONE and self.goal.score(t) is not None)
        return Headline(counts, next(cut_short, entry.trial).number, mean(scores), len(scores))


def displaces(goal: Goal, trial: Trial, old: Trial) -> bool:
    """Which of two attempts stands for a trial: the later, but a result gives way only to one as whole."""
    ours, theirs = goal.score(trial), goal.score(old)
    if ours is None or theirs is None:
        return trial.number > old.number if ours is theirs else theirs is None
    if trial.config != old.config:  # a new @if has made them one
        return goal.sign * ours > goal.sign * theirs
    return (trial.status is Status.DONE, trial.number) > (old.status is Status.DONE, old.number)


def mean(scores: list[float]) -> float:
    return scores[0] if min(scores) == max(scores) else math.fsum(score / len(scores) for score in scores)


def _standing(entry: Entry) -> tuple[tuple[bool, float], bool, int]:
    return entry.rank, entry.trial.status is Status.DONE, -entry.trial.number
