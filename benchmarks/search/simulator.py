"""One race on a simulated clock, and how races are compared."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Protocol

import numpy as np

from .table import START_UP, Table

SLOTS = 8
PATROL = 0.02
"""How often a tuner is asked about silent trials, in average trainings."""
MOMENTS = np.linspace(0.01, 1, 100)
"""The shares of the budget at which progress is read."""
LEVELS_AT = (40, 55, 70, 85, 100)


class Tuner(Protocol):
    def ask(self, trial: int, now: float) -> dict[str, str] | None: ...
    def report(self, trial: int, score: float, now: float) -> bool: ...
    def finish(self, trial: int, status: str, now: float) -> None: ...
    def overdue(self, now: float) -> set[int]: ...


@dataclass
class Run:
    row: int
    epochs: deque[float | None]
    due: float


def budget_of(table: Table) -> float:
    return table.average * table.trainings / SLOTS


def simulate(table: Table, tuner: Tuner) -> list[tuple[float, int]]:
    """When each trial that ran to its end did so, as a share of the budget, and its row."""
    budget, completed = budget_of(table), []
    runs: dict[int, Run] = {}
    now, launched, patrol = 0.0, 0, PATROL * table.average
    while True:
        while len(runs) < SLOTS and (values := tuner.ask(launched, now)):
            row = table.row(values)
            due = now + START_UP * table.average + table.epoch_seconds(row)
            runs[launched] = Run(row, deque(table.printed(row)), due)
            launched += 1
        if not runs:
            return completed
        trial, run = min(runs.items(), key=lambda item: item[1].due)
        if (now := min(run.due, patrol)) > budget:
            return completed
        endings = {}
        if now < run.due:
            patrol += PATROL * table.average
            endings = dict.fromkeys(sorted(tuner.overdue(now) & runs.keys()), "stopped")
        elif not run.epochs:
            endings[trial] = "failed"
        else:
            score = run.epochs.popleft()
            stop = score is not None and tuner.report(trial, score, now)
            run.due += table.epoch_seconds(run.row)
            if not run.epochs:
                endings[trial] = "done"
                completed.append((now / budget, run.row))
            elif stop:
                endings[trial] = "stopped"
        for trial, status in endings.items():
            del runs[trial]
            tuner.finish(trial, status, now)


def progress(table: Table, completed: Iterable[tuple[float, int]]) -> np.ndarray:
    """log2 of the best rank so far, at each of MOMENTS."""
    ranks = np.full(len(MOMENTS), table.size)
    for share, row in completed:
        since = MOMENTS.searchsorted(share)
        ranks[since:] = np.minimum(ranks[since:], table.rank(row))
    return np.log2(ranks)


def speed_up(ours: np.ndarray, theirs: np.ndarray) -> float:
    """How many times sooner we reach the levels that a peer has at LEVELS_AT percent of the budget."""

    def moment(curve: np.ndarray, level: float) -> float:
        return float(MOMENTS[np.flatnonzero(curve <= level)[0]])

    def ratio(level: float) -> float:
        # For a level that we never reach: how little of the budget the peer needed to match our last one.
        return moment(theirs, level) / moment(ours, level) if ours[-1] <= level else moment(theirs, ours[-1])

    return geometric_mean(ratio(theirs[percent - 1]) for percent in LEVELS_AT)
