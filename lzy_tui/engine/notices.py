"""What the user should know about a plan and the results that it leaves behind."""

import re
from collections.abc import Iterator

from lzy_tui.engine.agenda import previous_results
from lzy_tui.engine.versions import Versions
from lzy_tui.study.ledger import Ledger
from lzy_tui.study.plan import Contender
from lzy_tui.study.template import CONFIG, placeholders

TOPICS = ("version", "earlier", "command")


def notices(ledger: Ledger, versions: Versions) -> dict[str, str]:
    found: dict[str, str] = {}
    for arena in ledger.arenas:
        contender = arena.contenders[0]
        if previous := previous_results(ledger, contender):
            changed = versions.difference(
                ledger.lineage.resolve(previous[0].version), versions.launching(contender.name)
            )
            found["version"] = (
                f"{changed} changed, so {_results(len(previous))} now only guide the search. "
                "If the change does not affect the scores: --reuse"
            )
        for name, was, count in stranded(ledger, contender):
            what = f"{name} is new" if was is None else f"{name} is no longer {was}"
            value = "VALUE" if arena.scope[name].tuned else arena.scope[name].values[0]
            found["earlier"] = (
                f"{what}, so {_results(count)} now only guide the search. "
                f"If they as good as ran with one of its values: --assume {name}={value}"
            )
        if hint := _command_hint(contender):
            found["command"] = hint
    return found


def stranded(ledger: Ledger, contender: Contender) -> Iterator[tuple[str, str | None, int]]:
    """The names whose arrival, or whose new fixed value, left earlier results of this program behind; with the value
    that the newest of those had, and how many had it."""
    arena = ledger.arena_of[contender.name]
    left = [
        trial
        for trial in ledger.history()
        if ledger.lineage.resolve(trial.version) == arena.version and ledger.goal.score(trial) is not None
    ]
    earlier = [ledger.assumed(trial, arena.scope) for trial in left]
    all_were_left = bool(left) and left[-1].number < min(ledger.current, default=left[-1].number + 1)
    for parameter in arena.scope.parameters if earlier else ():
        had = [values.get(parameter.name) for values in earlier]
        # A parameter that was tuned and is now pinned has left results behind on purpose.
        was_fixed = len(set(had)) == 1 and all_were_left
        if had[-1] is None or (not parameter.tuned and was_fixed and had[-1] not in parameter.index):
            yield parameter.name, had[-1], had.count(had[-1])


def _command_hint(contender: Contender) -> str:
    command = contender.command
    if re.search(r"\b(conda|mamba) +run\b", command) and not re.search("--no-capture-output|--live-stream", command):
        return "conda run holds the output back until the trial ends. Try: conda run --no-capture-output"
    named = {spot.name for spot in placeholders(command)}
    if contender.scope.tuned and not named & {CONFIG, *contender.scope.names} and "LZY_CONFIG" not in command:
        return "the command has no {} and no {NAME}, so only $LZY_CONFIG takes the values to the program"
    return ""


def _results(count: int) -> str:
    return f"{count:,} earlier results" if count > 1 else "the earlier results"
