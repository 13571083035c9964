"""What the engine does for each command. A handler returns its answer, or raises InputError to refuse."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from lzy_tui.engine import agenda, notices
from lzy_tui.engine.agenda import Why
from lzy_tui.engine.campaign import Campaign, Queued
from lzy_tui.engine.request import Request, check_assumption, implied, revise
from lzy_tui.running.runners import check_runner
from lzy_tui.study import records
from lzy_tui.study.attempt import Orders
from lzy_tui.study.checkpoint import read_checkpoint
from lzy_tui.study.errors import InputError
from lzy_tui.study.mailbox import Command
from lzy_tui.study.plan import Assumption, Plan
from lzy_tui.study.settings_file import read_settings, save_settings
from lzy_tui.study.state import Phase
from lzy_tui.study.trial import BROKEN, Status, Trial, trial_id

_HANDLERS: dict[str, Callable[..., str]] = {}
_FIXED_WHILE_RUNNING = ("cluster", "cluster_options", "hosts", "slots_per_host")


def _handler(function: Callable[..., str]) -> Callable[..., str]:
    _HANDLERS[function.__name__] = function
    return function


def perform(campaign: Campaign, command: Command) -> str:
    if command.verb not in _HANDLERS:
        raise InputError(command.verb, "the running engine does not know this", "stop the study and start it again")
    return _HANDLERS[command.verb](campaign, **command.arguments)


@_handler
def configure(campaign: Campaign, request: dict[str, Any]) -> str:
    """What a start would do, for a study that is already running."""
    campaign.follow_code(launching=not campaign.ledger.live, force=True)
    return reread(campaign, records.decode(Request, request))


def reread(campaign: Campaign, wanted: Request) -> str:
    """Apply the options of a request, and the scope and settings files as they are now."""
    before = campaign.books.plan
    plan = revise(campaign.paths, before, wanted, starting=False)
    campaign.notices.pop("scope", None)
    for key in _FIXED_WHILE_RUNNING:
        if getattr(plan.settings, key) != getattr(before.settings, key):
            raise InputError(key, "cannot change while the study runs", f"lzy-tui stop {campaign.paths.typed} first")
    if plan.settings != before.settings:
        check_runner(plan.settings)
    if replace(plan, saved={}) != replace(before, saved={}):
        campaign.take_plan(plan)
    if plan.settings.run_time != before.settings.run_time:
        _order_all(campaign, Orders(limit=plan.settings.limit_seconds or 0))
    return finish_request(campaign, plan, wanted)


def finish_request(campaign: Campaign, plan: Plan, request: Request) -> str:
    """What a request asks beyond its plan, once the campaign has taken that."""
    said, paths = [], campaign.paths
    try:
        kept = not request.options or save_settings(
            paths.settings, implied(request.options, plan.settings.chosen_strategy)
        )
    except (OSError, UnicodeError) as error:
        said.append(f"The options could not be saved in {paths.typed}.toml ({error}).")
    else:
        said += [] if kept else [f"{paths.typed}.toml was edited by hand, so the options were not saved there."]
    saved = read_settings(paths.settings, f"{paths.typed}.toml") if request.options else plan.saved
    campaign.ledger.plan = replace(plan, saved=saved)
    campaign.books.put("plan", campaign.ledger.plan)
    if request.reuse:
        said.append(reuse(campaign, request.reuse))
    said += [assume(campaign, name, value) for name, value in request.assume.items()]
    if request.checkpoint:
        said.append(_take_in(campaign, Path(request.checkpoint)))
    return " ".join(said)


@_handler
def pause(campaign: Campaign) -> str:
    return _pause(campaign, Phase.PAUSED, "Paused: running trials go on, and no new one starts.")


@_handler
def freeze(campaign: Campaign) -> str:
    _order_all(campaign, Orders(frozen=True))
    return _pause(campaign, Phase.FROZEN, "Paused, with the running trials frozen.")


@_handler
def resume(campaign: Campaign) -> str:
    campaign.retry_now()
    return _pause(campaign, None, "Resumed.")


def _pause(campaign: Campaign, mode: Phase | None, said: str) -> str:
    if mode is None or (mode is Phase.PAUSED and campaign.controls.pause is Phase.FROZEN):
        _order_all(campaign, Orders(frozen=False))
    campaign.controls.pause = mode
    return said


@_handler
def stop(campaign: Campaign) -> str:
    campaign.stopping = True
    return "Stopping."


@_handler
def kill(campaign: Campaign, number: int) -> str:
    campaign.slots.order(trial := _live(campaign, number), Orders(end=Status.KILLED))
    return f"Killed {trial.short}."


@_handler
def hold(campaign: Campaign, number: int, frozen: bool) -> str:
    campaign.slots.order(trial := _live(campaign, number), Orders(frozen=frozen))
    return f"{'Froze' if frozen else 'Resumed'} {trial.short}."


@_handler
def retry(campaign: Campaign, number: int | None = None) -> str:
    """One trial, or all that went wrong."""
    ledger, running = campaign.ledger, {trial.id for trial in campaign.ledger.live.values()}
    if number is None:
        wrong = (trial for trial in ledger.trials() if trial.status in BROKEN)
        limit = ledger.plan.settings.limit_seconds or math.inf
        # Training until -rt is a way of working, so those that scored run again only once the limit is longer.
        trials = [t for t in wrong if t.status is not Status.TIMEOUT or t.last is None or t.seconds < limit]
    elif (trials := [ledger.attempts[number]])[0].id in running:
        raise InputError(trials[0].short, "is still running", "kill it first")
    for trial in (trials := [trial for trial in trials if trial.id not in running]):
        arenas = sorted(ledger.arenas, key=lambda arena: arena is not ledger.arena_of.get(trial.contender))
        found = next(((a, point) for a in arenas if (point := ledger.project(trial, a.scope))), None)
        if not found:
            raise InputError(trial.short, "its values are no longer in the scope", "add them to the scope first")
        values = dict(zip(found[0].scope.names, found[1], strict=True))
        chooser = trial.contender if ledger.arena_of.get(trial.contender) is found[0] else found[0].contenders[0].name
        if (queued := Queued(chooser, values, trial.repeat, Why.RETRY)) not in campaign.controls.queue:
            campaign.request(queued)
    if len(trials) == 1:
        return f"{trials[0].short} will run again."
    return f"{len(trials)} trials will run again." if trials else "No trial has failed."


@_handler
def queue(campaign: Campaign, values: dict[str, str], contender: str) -> str:
    """A configuration typed by hand. Fixed parameters may be left out."""
    arena = campaign.ledger.arena_of[_contender(campaign, contender)]
    scope = arena.scope
    for name, value in values.items():
        if name not in scope.axis or value not in scope[name].index:
            raise InputError(f"{name}={value}", "is not in the scope", "add it to the scope first")
    point = scope.resolve([values.get(p.name, p.values[0]) for p in scope.parameters])
    if missing := [p.name for p in scope.tuned if p.name not in values and scope.active(point, scope.axis[p.name])]:
        raise InputError(missing[0], "has no value", f"{missing[0]}={scope[missing[0]].values[0]}")
    if (entry := arena.entries.get(point)) and entry.trial.status not in (Status.STOPPED, Status.INTERRUPTED):
        raise InputError(entry.trial.short, f"has these values, and is {entry.trial.status}", "retry it")
    for seed in campaign.books.plan.search_seeds:
        campaign.request(Queued(contender, dict(zip(scope.names, point, strict=True)), seed, Why.BY_HAND))
    return "Queued: it takes the next free slot."


@_handler
def heat(campaign: Campaign, factor: float) -> str:
    campaign.planner.heat *= factor
    campaign.turns += 1
    return "Reheated." if factor > 1 else "Cooled."


@_handler
def weigh(campaign: Campaign, contender: str, weight: float) -> str:
    campaign.controls.weights[contender] = [
        weight,
        campaign.books.plan.contenders[_contender(campaign, contender)].weight,
    ]
    campaign.take_weights()
    return f"{contender} has weight {weight:g}."


@_handler
def drain(campaign: Campaign, gpu: str, drained: bool) -> str:
    campaign.controls.drained = sorted({*campaign.controls.drained} - {gpu} | ({gpu} if drained else set()))
    return f"GPU {gpu} takes no new trial." if drained else f"GPU {gpu} is back in use."


@_handler
def reuse(campaign: Campaign, changes: int | None = None) -> str:
    """Merge across the last so many changes, so that the same options twice merge no more; or across one more."""
    campaign.follow_code(launching=True, force=True)
    versions, count = campaign.versions, 0
    for name in [arena.contenders[0].name for arena in campaign.ledger.arenas]:
        for _ in range(1 if changes is None else changes - versions.reuses(name)):
            if previous := agenda.previous_results(campaign.ledger, campaign.books.plan.contenders[name]):
                versions.reuse(campaign.ledger.lineage.resolve(previous[0].version), name)
                campaign.take_lineage()
                count += len(previous)
    return f"Results from before the change count again ({count:,})." if count else "There was nothing more to reuse."


@_handler
def assume(campaign: Campaign, name: str, value: str) -> str:
    plan = campaign.books.plan
    check_assumption(plan, name, value)
    for contender in plan.contenders.values():
        for stranded, was, count in notices.stranded(campaign.ledger, contender):
            if stranded == name:
                before, after = (was, value) if name in contender.scope.axis else (value, None)
                said = Assumption(name, before, after, len(campaign.ledger.attempts))
                campaign.take_plan(replace(plan, assumptions=(*plan.assumptions, said)))
                return f"Earlier results count again, with {name}={value} ({count:,})."
    return f"No earlier result was left behind by {name}."


def _take_in(campaign: Campaign, prefix: Path) -> str:
    """A result is taken in once, so that the same -cp after an edit does not credit old scores to new code."""
    books, results = campaign.books, read_checkpoint(prefix)
    known = {frozenset(trial.config.items()) for trial in campaign.ledger.attempts.values()}
    new = [(values, score) for values, score in results if frozenset(values.items()) not in known]
    contender, now = next(iter(books.plan.contenders)), time.time()
    version = campaign.versions.launching(contender)
    for values, score in new:
        id_ = trial_id(campaign.ledger.lineage.resolve(version), values.items(), 0)
        trial = Trial(books.next_number(), id_, 1, version, tuple(values), tuple(values.values()), 0, contender)
        trial = trial._replace(reason=Why.IMPORTED.value, status=Status.DONE, last=score, high=score, low=score)
        campaign.paths.attempt(trial).prepare(values, 0)
        campaign.paths.attempt(trial).log.touch()
        books.record(trial._replace(started=now, updated=now))
    campaign.take_plan(books.plan)
    return f"Took in {len(new):,} of the {len(results):,} results of {prefix.name}." if results else ""


def _order_all(campaign: Campaign, orders: Orders) -> None:
    for trial in campaign.ledger.live.values():
        campaign.slots.order(trial, orders)


def _live(campaign: Campaign, number: int) -> Trial:
    if not (trial := campaign.ledger.attempts[number]).live:
        raise InputError(trial.short, f"is not running: it is {trial.status}", "the ID of a running trial")
    return trial


def _contender(campaign: Campaign, name: str) -> str:
    if name not in (contenders := campaign.books.plan.contenders):
        raise InputError(name, "is not a contender", " or ".join(contenders))
    return name
