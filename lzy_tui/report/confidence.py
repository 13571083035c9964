"""Is the winner real? Spreads and intervals over repeats."""

import math
from dataclasses import dataclass

lazy from scipy.special import stdtrit  # slow to import, and a study without repeats never needs it

from lzy_tui.report.words import score_text
from lzy_tui.study.ledger import Entry, Ledger, mean
from lzy_tui.study.trial import BROKEN


@dataclass(frozen=True)
class Spread:
    runs: int
    mean: float
    deviation: float | None
    margin: float | None
    """Half the width of the mean's 95% interval. None, like the deviation, for one run."""
    least: float
    most: float

    @classmethod
    def of(cls, scores: list[float]) -> Spread:
        if len(scores) == 1:
            return cls(1, scores[0], None, None, scores[0], scores[0])
        deviation = math.dist(scores, [mean(scores)] * len(scores)) / math.sqrt(len(scores) - 1)  # cannot overflow
        margin = float(stdtrit(len(scores) - 1, 0.975)) * deviation / math.sqrt(len(scores))
        return cls(len(scores), mean(scores), deviation, margin, min(scores), max(scores))

    def __str__(self) -> str:
        if self.margin is None:
            return f"{score_text(self.mean)} (one run)"
        return (
            f"{score_text(self.mean)} ± {score_text(self.margin, 2)} (95% interval; {self.runs} runs, "
            f"spread {score_text(self.deviation, 2)}, min {score_text(self.least)}, max {score_text(self.most)})"
        )


def spread_of(ledger: Ledger, entry: Entry, fresh: bool = True) -> Spread | None:
    """Over a confirmed finalist's `fresh` seeds, which it is judged by, or else over the search's own."""
    seeds = ledger.plan.fresh_seeds if fresh and entry in ledger.confirmed() else ledger.plan.search_seeds
    return Spread.of(scores) if (scores := ledger.scores(entry, seeds)) else None


def verdict(ledger: Ledger) -> str:
    """Whether the winner stands clear of the other finalists, by their differences seed for seed. Empty until then."""
    runs = (entry.trials.get(seed) for entry in ledger.finalists() for seed in ledger.plan.fresh_seeds)
    lost = sum(1 for trial in runs if trial and trial.status in BROKEN and ledger.goal.score(trial) is None)
    losses = (
        f"{lost} of the finalists' fresh runs gave no score. Try: retry --failed, or --confirm 0 if {{seed}} is a fold."
    )
    return " ".join(filter(None, (_clearance(ledger), losses if lost else "")))


def _clearance(ledger: Ledger) -> str:
    if len(confirmed := ledger.confirmed()) < 2:
        return ""
    winner, close = confirmed[0], []
    for rival in confirmed[1:]:
        pairs = [[ledger.goal.score(e.trials[seed]) for e in (winner, rival)] for seed in ledger.plan.fresh_seeds]
        leads = [
            ledger.goal.sign * (ours - theirs) for ours, theirs in pairs if ours is not None and theirs is not None
        ]
        if len(leads) < 2 or (lead := Spread.of(leads)).mean <= (lead.margin or 0):
            close.append(rival.trial.short)
    if close:
        return f"The winner does not stand clear: on fresh seeds, {' and '.join(close)} may be as good."
    return "The winner stands clear of the other finalists on fresh seeds, at 95% confidence."
