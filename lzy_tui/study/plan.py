"""The plan: all that the user has asked of a study. The store keeps it, so any later engine can go on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from lzy_tui.study.scope import Scope
from lzy_tui.study.scope_file import parse_scope
from lzy_tui.study.settings import ContenderSettings, Settings
from lzy_tui.study.template import gives_seed
from lzy_tui.study.trial import Goal, Trial

HOUSE_CONTENDERS = ("auto", "sa", "vsa", "base", "random")
"""Who competes in a war that lists no contenders."""
FRESH_SEEDS = 5
"""A finalist is repeated on at least this many seeds that the search never saw."""

_parsed = lru_cache(maxsize=32)(parse_scope)


@dataclass(frozen=True)
class Assumption:
    """The user's word that the first `through` attempts, where they had `was`, as good as ran with `value`."""

    name: str
    was: str | None
    """None where they lacked the name."""
    value: str | None
    """None where the name has left the scope."""
    through: int


@dataclass(frozen=True)
class Contender:
    """A program, a scope and a strategy. A study that is not a war has one."""

    name: str
    command: str
    scope: Scope
    scope_file: str
    """For `StudyPaths.scope_file`."""
    strategy: str
    weight: float
    warm_up: int
    max_trials: int | None
    width: int


@dataclass(frozen=True)
class Plan:
    settings: Settings
    scopes: dict[str, str]
    """The last good text of each scope file, by its name for `StudyPaths.scope_file`."""
    directory: str
    environment: dict[str, str | None] = field(default_factory=dict)
    """The variables that choose the program. None is one that was unset."""
    saved: dict[str, Any] = field(default_factory=dict)
    """What the settings file held when it was last read, to tell what a later edit changes."""
    assumptions: tuple[Assumption, ...] = ()
    home: str = ""
    """Where the scope file was when `directory` was chosen."""
    spent_seeds: int = 0
    """The most repeats of any earlier plan. Those seeds helped to choose the finalists, so they cannot confirm them."""

    @property
    def war(self) -> bool:
        return self.settings.chosen_strategy == "war"

    @cached_property
    def goal(self) -> Goal:
        return Goal(bool(self.settings.minimize), self.settings.take == "best")

    @cached_property
    def contenders(self) -> dict[str, Contender]:
        return {
            entrant.name: Contender(
                entrant.name,
                entrant.command or self.settings.command or "",
                _parsed(self.scopes[entrant.scope or ""], entrant.scope or "scope"),
                entrant.scope or "",
                entrant.strategy,
                entrant.weight,
                entrant.warm_up,
                entrant.max_trials,
                entrant.slots,
            )
            for entrant in entrants(self.settings)
        }

    @cached_property
    def confirm(self) -> int:
        """How many finalists are repeated at the end."""
        if self.settings.confirm is not None:
            return self.settings.confirm
        return 3 if all(gives_seed(each.command, each.scope) for each in self.contenders.values()) else 0

    @cached_property
    def search_seeds(self) -> range:
        return range(self.settings.repeats)

    @cached_property
    def fresh_seeds(self) -> range:
        first = max(self.settings.repeats, self.spent_seeds)
        return range(first, first + max(FRESH_SEEDS, self.settings.repeats))

    def assumed(self, trial: Trial, scope: Scope) -> dict[str, str]:
        """The trial's values, with what the user has since said of those that `scope` does not have."""
        values = trial.config
        for each in self.assumptions:
            if trial.number > each.through or values.get(each.name) != each.was:
                continue
            if each.value is None and each.name not in scope.axis:
                del values[each.name]
            elif each.value is not None and each.name in scope.axis and each.was not in scope[each.name].index:
                values[each.name] = each.value
        return values


def entrants(settings: Settings) -> Iterator[ContenderSettings]:
    if settings.chosen_strategy != "war":
        yield ContenderSettings(settings.chosen_strategy, strategy=settings.chosen_strategy)
    else:
        yield from settings.contender or (ContenderSettings(name, strategy=name) for name in HOUSE_CONTENDERS)
