"""What the user should know about a plan and the results that it leaves behind."""

import re
from collections.abc import Iterator

from lzy_tui.engine.agenda import previous_results
from lzy_tui.engine.versions import Versions
from lzy_tui.study.ledger import Ledger
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.plan import Contender, Plan
from lzy_tui.study.template import CONFIG, gives_seed, placeholders

TOPICS = ("version", "earlier", "command")


def notices(ledger: Ledger, versions: Versions, paths: StudyPaths) -> dict[str, str]:
    found: dict[str, str] = {}
    plan = ledger.plan
    for arena in ledger.arenas:
        contender = arena.contenders[0]
        if previous := previous_results(ledger, contender):
            name, reuses = contender.name, versions.reuses(contender.name)
            changed = versions.difference(ledger.lineage.resolve(previous[0].version), versions.launching(name))
            found["version"] = (
                f"{'before the change that was reused, ' if reuses else ''}{changed} changed, so "
                f"{_results(len(previous))} only guide the search. "
                f"If that does not affect the scores: {' '.join(['--reuse'] * (reuses + 1))}"
            )
        for name, was, count in stranded(ledger, contender):
            if name not in arena.scope.axis:
                what, value = f"{name} is gone", was
            else:
                what = f"{name} is new" if was is None else f"{name} is no longer {was}"
                value = "VALUE" if arena.scope[name].tuned else arena.scope[name].values[0]
            found["earlier"] = (
                f"{what}, so {_results(count)} only guide the search. If they should count: --assume {name}={value}"
            )
        if hint := _command_hint(plan, contender):
            found["command"] = hint
    if plan.home not in ("", str(paths.scope.parent)):
        found["command"] = (
            f"the study was moved or copied here, and its trials still run in {plan.directory}. Try: -wd ."
        )
    return found


def stranded(ledger: Ledger, contender: Contender) -> Iterator[tuple[str, str | None, int]]:
    """The names whose arrival, departure or new fixed value left earlier results of this program behind; with the value
    that the newest of those had, and how many had it."""
    arena = ledger.arena_of[contender.name]
    left = [
        trial
        for trial in ledger.history()
        if ledger.lineage.resolve(trial.version) == arena.version and ledger.goal.score(trial) is not None
    ]
    earlier = [ledger.plan.assumed(trial, arena.scope) for trial in left]
    all_were_left = bool(left) and left[-1].number < min(ledger.current, default=left[-1].number + 1)
    for parameter in arena.scope.parameters if earlier else ():
        had = [values.get(parameter.name) for values in earlier]
        # A parameter that was tuned and is now pinned has left results behind on purpose.
        was_fixed = len(set(had)) == 1 and all_were_left
        if had[-1] is None or (not parameter.tuned and was_fixed and had[-1] not in parameter.index):
            yield parameter.name, had[-1], had.count(had[-1])
    for name, was in earlier[-1].items() if earlier else ():
        if name not in arena.scope.axis:
            yield name, was, sum(values.get(name) == was for values in earlier)


def _command_hint(plan: Plan, contender: Contender) -> str:
    command = contender.command
    if re.search(r"\b(conda|mamba) +run\b", command) and not re.search("--no-capture-output|--live-stream", command):
        return "conda run holds the output back until the trial ends. Try: conda run --no-capture-output"
    named = {spot.name for spot in placeholders(command)}
    if contender.scope.tuned and not named & {CONFIG, *contender.scope.names} and "LZY_CONFIG" not in command:
        return "the command has no {} and no {NAME}, so only $LZY_CONFIG takes the values to the program"
    if (plan.settings.repeats > 1 or plan.confirm) and not gives_seed(command, contender.scope):
        return "{seed} does not reach the program, so its repeats differ only if it seeds itself, or reads $LZY_SEED"
    return ""


def _results(count: int) -> str:
    return f"{count:,} earlier results" if count > 1 else "the earlier results"
