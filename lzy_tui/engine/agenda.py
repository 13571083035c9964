"""Trials that are owed, whatever the strategies say. All but the user's own requests follow from the ledger."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from lzy_tui.engine.advisor import is_kin
from lzy_tui.study.ledger import Entry, Ledger
from lzy_tui.study.lineage import CHANGING
from lzy_tui.study.plan import Contender
from lzy_tui.study.scope import Point
from lzy_tui.study.trial import Status, Trial

LEADERS = 3
"""How many of an earlier version's best configurations run first under the new one."""


class Why(StrEnum):
    """Reasons for a trial other than a strategy's. These trials are never stopped early."""

    RETRY = "retried by the user"
    BY_HAND = "queued by hand"
    LEADER = "a leader of the previous version"
    CONFIRM = "confirming a finalist on a fresh seed"
    TEST = "testing the program"
    IMPORTED = "taken in from a Laozhongyi checkpoint"


BEYOND_LIMITS = (Why.RETRY, Why.BY_HAND, Why.CONFIRM)
"""`--max-trials` and `--budget` do not hold these back."""


@dataclass(frozen=True)
class Wish:
    contender: str
    point: Point
    repeat: int
    reason: str
    probe: bool = False

    @property
    def beyond_limits(self) -> bool:
        return self.reason in BEYOND_LIMITS


def owner(entry: Entry) -> str:
    names = [contender.name for contender in entry.arena.contenders]
    return entry.trial.contender if entry.trial.contender in names else names[0]


def unfinished(entry: Entry, seeds: range, reason: str = "") -> Iterator[Wish]:
    """The repeats of an entry that never ran, or were interrupted."""
    reason = reason or (
        "tried first in a test of the program" if entry.trial.reason == Why.TEST else entry.trial.reason
    )
    if entry.trial.status is not Status.STOPPED:
        for seed in seeds:
            if not (trial := entry.trials.get(seed)) or trial.status is Status.INTERRUPTED:
                yield Wish(owner(entry), entry.point, seed, reason)


def owed(ledger: Ledger) -> Iterator[Wish]:
    # Leaders first: a configuration with all its repeats outranks any without, and a limit may cut this short.
    for entry in sorted((entry for entry in ledger.entries() if not entry.rank[0]), key=lambda entry: -entry.rank[1]):
        yield from unfinished(entry, ledger.plan.search_seeds)
    for arena in ledger.arenas:
        scored = [(trial, ledger.goal.score(trial)) for trial in previous_results(ledger, arena.contenders[0])]
        worth = {
            point: ledger.goal.sign * score
            for trial, score in scored
            if score is not None and (point := ledger.project(trial, arena.scope))
        }
        for point in heapq.nlargest(LEADERS, worth, key=worth.__getitem__):
            if point not in arena.entries:
                yield from (Wish(arena.contenders[0].name, point, s, Why.LEADER) for s in ledger.plan.search_seeds)


def confirmations(ledger: Ledger) -> list[Wish]:
    return [wish for entry in ledger.finalists() for wish in unfinished(entry, ledger.plan.fresh_seeds, Why.CONFIRM)]


def previous_results(ledger: Ledger, contender: Contender) -> list[Trial]:
    """The scored trials of the last other version of this contender's program."""
    current, found, previous = set(ledger.lineage.current.values()), [], None
    for trial in reversed(ledger.attempts.values()):
        version = ledger.lineage.resolve(trial.version)
        if version in current or CHANGING in version or trial.probe or ledger.goal.score(trial) is None:
            continue
        if previous in (None, version) and is_kin(ledger.plan, trial, contender):
            previous = version
            found.append(trial)
    return found
