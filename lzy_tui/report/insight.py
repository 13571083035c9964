"""What takes a pass over many results to say, so that a screen works it out now and then, off its event loop."""

import statistics
from dataclasses import dataclass, field
from itertools import islice

from lzy_tui.report.confidence import Spread, spread_of, verdict
from lzy_tui.report.values import unread_hints
from lzy_tui.study.ledger import Ledger
from lzy_tui.study.trial import Status
lazy from lzy_tui.report.importance import importance  # numpy is slow to import

_LEADERS = 30
_RECENT = 500
_PEERS = 5


@dataclass(frozen=True)
class Insight:
    importance: dict[str, dict[str, float]] = field(default_factory=dict)
    """By the first contender of each arena, whose name outlasts a new ledger."""
    hints: list[str] = field(default_factory=list)
    leaders: dict[int, Spread] = field(default_factory=dict)
    """By the number of each one's trial, best first. Confirmed finalists lead, with their fresh seeds."""
    confirmed: int = 0
    verdict: str = ""
    usual_seconds: dict[str, float] = field(default_factory=dict)
    """How long a contender's trials take to be done, once enough are."""


def insight(ledger: Ledger) -> Insight:
    if not ledger.top():
        return Insight()
    confirmed, times = ledger.confirmed(), dict[str, list[float]]()
    for trial in islice(reversed(ledger.attempts.values()), _RECENT):
        if trial.status is Status.DONE and trial.slot:
            times.setdefault(trial.contender, []).append(trial.seconds)
    leaders = dict.fromkeys([*confirmed, *ledger.leaders(_LEADERS)])
    return Insight(
        {arena.contenders[0].name: importance(ledger, arena) for arena in ledger.arenas},
        unread_hints(ledger),
        {entry.trial.number: spread for entry in leaders if (spread := spread_of(ledger, entry))},
        len(confirmed),
        verdict(ledger),
        {name: statistics.median(seconds) for name, seconds in times.items() if len(seconds) >= _PEERS},
    )
