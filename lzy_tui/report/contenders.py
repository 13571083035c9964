"""How the contenders compare."""

from collections import Counter
from dataclasses import dataclass

from lzy_tui.report.confidence import Spread, spread_of
from lzy_tui.study.ledger import Entry, Ledger
from lzy_tui.study.state import Standing, State
from lzy_tui.study.trial import BROKEN, Status, Trial


@dataclass(frozen=True)
class ContenderRow:
    name: str
    strategy: str
    seconds: float
    """Slot time: a trial that takes two slots counts twice."""
    share: float
    running: int
    slots: int
    ended: int
    since_improvement: int
    best: Entry | None
    spread: Spread | None
    standing: Standing
    last_error: Trial | None


def contender_rows(ledger: Ledger, state: State, now: float) -> list[ContenderRow]:
    """One pass over all attempts."""
    tops = {name: ledger.top(name) for name in ledger.plan.contenders}
    improved = {name: top.trial.number if top else 0 for name, top in tops.items()}
    seconds: dict[str, float] = dict.fromkeys(tops, 0.0)
    ended, since, errors = Counter[str](), Counter[str](), dict[str, Trial]()
    for trial in ledger.attempts.values():
        if (name := trial.contender) not in tops:
            continue
        seconds[name] += trial.age(now) * trial.width
        if trial.status in BROKEN or (trial.status is Status.INTERRUPTED and (trial.exit_code or 0) > 0):
            errors[name] = trial
        if trial.number in ledger.current and not trial.live and trial.status is not Status.INTERRUPTED:
            ended[name] += 1
            since[name] += trial.number > improved[name] and ledger.current[trial.number] is not tops[name]
    rows = []
    for name, top in tops.items():
        live = [trial for trial in ledger.live.values() if trial.contender == name]
        rows.append(
            ContenderRow(
                name,
                ledger.plan.contenders[name].strategy,
                seconds[name],
                seconds[name] / (sum(seconds.values()) or 1),
                len(live),
                sum(trial.width for trial in live),
                ended[name],
                since[name],
                top,
                spread_of(ledger, top) if top else None,
                state.standings.get(name, Standing()),
                errors.get(name),
            )
        )
    return rows
