"""Filtering and sorting the trials, for a list of them."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from lzy_tui.study.ledger import Ledger
from lzy_tui.study.scope import as_number
from lzy_tui.study.trial import Status, Trial

VALUE = "="
"""Before a parameter's name, to sort by it: no name has this character, so none is taken for `score` or `time`."""
_TEST = re.compile(r"([^<>=!]+)(!=|<=|>=|[<>=])(.+)")
_COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def listed(ledger: Ledger, query: str, sort: str, reverse: bool, history: bool) -> list[int]:
    """The numbers of the trials that pass every word of `query`. With `history`, of every attempt there has been."""
    trials = list(ledger.attempts.values()) if history else ledger.trials()
    trials.reverse()
    for word in query.split():
        trials = list(filter(_test(ledger, word), trials))
    if sort != "number":
        trials.sort(key=_order(ledger, sort))
    return [trial.number for trial in (reversed(trials) if reverse else trials)]


def value_of(trial: Trial, name: str) -> str | None:
    return trial.values[trial.names.index(name)] if name in trial.names else None


def _test(ledger: Ledger, word: str) -> Callable[[Trial], bool]:
    if word.startswith("!") and len(word) > 1:
        positive = _test(ledger, word[1:])
        return lambda trial: not positive(trial)
    if word in set(Status):
        return lambda trial: trial.status == word
    if not (found := _TEST.fullmatch(word)):
        word = word.lower()
        return lambda t: (
            t.id.startswith(word)
            or word in "\n".join((t.status, t.contender, t.host, t.note, t.reason, *t.values)).lower()
        )
    name, compare, wanted, number = found[1], _COMPARE[found[2]], found[3], as_number(found[3])

    def passes(trial: Trial) -> bool:
        text = value_of(trial, name)
        if text is None:
            ours = {"score": ledger.goal.shown(trial), "time": trial.seconds, "seed": trial.repeat}.get(name)
        elif number is None or (ours := as_number(text)) is None:
            return bool(compare(text, wanted)) and found[2] in ("=", "!=")
        return ours is not None and number is not None and bool(compare(ours, number))

    return passes


def _order(ledger: Ledger, sort: str) -> Callable[[Trial], Any]:
    """Best, longest or smallest first."""
    goal = ledger.goal

    def by_score(trial: Trial) -> tuple[bool, float]:
        shown = goal.shown(trial)
        return goal.score(trial) is None, math.inf if shown is None else -goal.sign * shown

    def by_value(trial: Trial) -> tuple[float, str]:
        text = value_of(trial, sort.removeprefix(VALUE)) or ""
        return (math.inf, text) if (number := as_number(text)) is None else (number, "")

    if sort.startswith(VALUE):
        return by_value
    orders: dict[str, Callable[[Trial], Any]] = {"score": by_score, "time": lambda trial: -trial.seconds}
    return orders.get(sort) or operator.attrgetter(sort)
