"""Strategies by name."""

from collections.abc import Callable, Mapping
from typing import Any

from lzy_tui.search.base import Base
from lzy_tui.search.grid import Grid
from lzy_tui.search.random_search import RandomSearch
from lzy_tui.search.sa import Annealing
from lzy_tui.search.strategy import Problem, Strategy
from lzy_tui.search.vsa import SoftmaxAnnealing
lazy from lzy_tui.search.auto.search import Auto  # only `auto` should pay for importing numpy


def _auto(problem: Problem, state: Mapping[str, Any] | None) -> Strategy:
    return Auto(problem, state)


STRATEGIES: dict[str, Callable[[Problem, Mapping[str, Any] | None], Strategy]] = {
    "auto": _auto,
    "base": Base,
    "sa": Annealing,
    "vsa": SoftmaxAnnealing,
    "grid": Grid,
    "random": RandomSearch,
}


def make_strategy(name: str, problem: Problem, state: Mapping[str, Any] | None = None) -> Strategy:
    return STRATEGIES[name](problem, state)
