"""Which phase a study is in, and when it is over."""

from lzy_tui.engine import agenda, disk
from lzy_tui.engine.campaign import Campaign
from lzy_tui.running.job import Capacity
from lzy_tui.study.state import Phase
from lzy_tui.study.trial import BROKEN


def judge(campaign: Campaign, capacity: Capacity, disk_full: bool, watched: bool) -> tuple[Phase, str | None]:
    """The phase and why; None keeps the last reason. A study that is `watched` waits for its program to be mended."""
    planner, ledger, errors = campaign.planner, campaign.ledger, campaign.errors()
    names, pause = ledger.plan.contenders, campaign.controls.pause
    # A contender that has never worked drops out. One that has is waited for, once the others have nothing to run.
    awaited = [
        name for name in errors if len(errors) == len(names) or (ledger.top(name) and not planner.exhausted(name))
    ]
    if awaited and not planner.out_of_time and all(name in errors or planner.exhausted(name) for name in names):
        error = campaign.health(ledger.arena_of[awaited[0]]).error
        if watched or ledger.live or _has_scored(campaign):
            return pause or Phase.HOLDING, f"every trial fails, so it tries again now and then: {error}"
        return Phase.HALTED, f"the program has never given a score: {error}"
    if _has_run_out(campaign, errors) and _wrap_up(campaign):
        campaign.controls.pause = None
        failures = [trial for trial in ledger.trials() if trial.status in BROKEN] if not ledger.top() else []
        if failures:
            return Phase.HALTED, f"no trial has given a score: {failures[-1].note}"
        return Phase.ENDED, "; ".join(dict.fromkeys(filter(None, map(planner.exhausted, names))))
    if pause:
        return pause, "the search is paused"
    if disk_full:
        return Phase.HOLDING, disk.MESSAGE
    if campaign.slots.occupied >= capacity.usable:
        return Phase.RUNNING, capacity.reason if capacity.usable < capacity.slots else ""
    if len(planner.barred) == len(names):
        return Phase.RUNNING, "testing the program, after failures in a row"
    if (wish := planner.upcoming()) and planner.width(wish.contender, capacity.usable) > 1:
        return Phase.RUNNING, f"kept free for a wide trial of {wish.contender}"
    return Phase.RUNNING, planner.idle_reason() or (None if planner.thinking else "")


def _has_scored(campaign: Campaign) -> bool:
    return any(trial.last is not None for trial in campaign.ledger.attempts.values())


def _has_run_out(campaign: Campaign, errors: dict[str, str]) -> bool:
    planner = campaign.planner
    if campaign.ledger.live or planner.thinking or planner.upcoming():
        return False
    testing = set(planner.barred) - errors.keys() and not planner.out_of_time
    return not testing and all(name in errors or planner.exhausted(name) for name in campaign.ledger.plan.contenders)


def _wrap_up(campaign: Campaign) -> bool:
    """What waits for the end of the search. Returns False if it gave the engine more to do."""
    planner, turn = campaign.planner, campaign.turns
    campaign.follow_code(force=True)
    campaign.versions.settle(campaign.ledger.attempts.values())
    campaign.take_lineage()
    campaign.doubt_unproved_programs()
    planner.ready += [wish for wish in agenda.confirmations(campaign.ledger) if wish not in planner.ready]
    return campaign.turns == turn and not planner.upcoming()
