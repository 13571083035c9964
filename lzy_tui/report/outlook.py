"""How far a study has come, and how long it has left where that can be known."""

from dataclasses import dataclass
from itertools import islice

from lzy_tui.study.ledger import Ledger
from lzy_tui.study.state import Phase, State
from lzy_tui.study.trial import Status

_RECENT = 100
_EXHAUSTIVE = ("grid", "random")


@dataclass(frozen=True)
class Outlook:
    elapsed: float
    ended: int
    total: int | None
    share: float | None
    """Of the trials or of the budget, whichever is further on."""
    left: float | None
    """Seconds."""


def outlook(ledger: Ledger, state: State, now: float) -> Outlook:
    elapsed, budget, total = state.elapsed_at(now), ledger.plan.settings.budget_seconds, _total(ledger)
    live = [trial for number, trial in ledger.live.items() if number in ledger.current]
    ended = ledger.held - sum(trial.repeat in ledger.plan.search_seeds for trial in live)
    shares, lefts = [], []
    if budget:
        shares.append(elapsed / budget)
        lefts.append(max(0.0, budget - elapsed))
    if total:
        total = max(total, ledger.held)
        shares.append(ended / total)
        past = (t for t in reversed(ledger.attempts.values()) if not t.live and t.status is not Status.INTERRUPTED)
        costs = [trial.seconds * trial.width for trial in islice(past, _RECENT) if trial.slot]
        if len(costs) >= 3 and state.usable:
            usual = sum(costs) / len(costs)
            running = [max(0.0, usual - trial.age(now)) for trial in live]
            lefts.append(max([((total - ledger.held) * usual + sum(running)) / state.usable, *running]))
    left = min(lefts) if lefts and state.phase is Phase.RUNNING else None
    return Outlook(elapsed, ended, total, min(1.0, max(shares)) if shares else None, left or None)


def _total(ledger: Ledger) -> int | None:
    """The limit, or the size of the grid if the strategy goes through all of it and that could ever end."""
    plan = ledger.plan
    limits = [plan.settings.max_trials] if plan.settings.max_trials else []
    grid = sum(arena.scope.size for arena in ledger.arenas) * plan.settings.repeats
    if limits or (grid <= 10**6 and all(each.strategy in _EXHAUSTIVE for each in plan.contenders.values())):
        limits.append(grid)
    return min(limits, default=None)
