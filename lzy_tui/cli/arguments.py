"""The arguments that the subcommands share."""

import contextlib
from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

from lzy_tui.report.view import as_its_keeper_has_it, glance
from lzy_tui.study.errors import StudyError
from lzy_tui.study.ledger import displaces
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.store import Store
from lzy_tui.study.trial import Trial


def _complete_id(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    with contextlib.suppress(StudyError, KeyError):
        trials = Store(context.params["paths"]).attempts(prefix=typed)
        return [CompletionItem(short) for short in dict.fromkeys(trial.short for trial in trials)]
    return []


scope_argument = click.argument(
    "paths", metavar="SCOPE", type=click.Path(), callback=lambda _, __, typed: typed and StudyPaths.of(typed)
)


def id_argument[F: Callable[..., Any]](required: bool = True) -> Callable[[F], F]:
    return click.argument(
        "prefix", metavar="ID" if required else "[ID]", required=required, shell_complete=_complete_id
    )


def find(paths: StudyPaths, prefix: str) -> tuple[Trial, list[Trial]]:
    """The attempt that an ID stands for, or the one that is running; and all attempts of its trial."""
    best = best_trial(paths) if prefix == "best" else None
    attempts = [as_its_keeper_has_it(paths, trial) for trial in Store(paths).find(best.id if best else prefix)]
    if chosen := best or next((trial for trial in attempts if trial.live), None):
        return chosen, attempts
    goal, (standing, *later) = glance(paths).plan.goal, [t for t in attempts if not t.probe] or attempts
    for trial in later:
        standing = trial if displaces(goal, trial, standing) else standing
    return standing, attempts


def best_trial(paths: StudyPaths) -> Trial:
    if not (seen := glance(paths)).best:
        problem = "; ".join(["no current trial has a score", *seen.state.notices.values()])
        raise StudyError(paths.typed, problem, f"lzy-tui collect {paths.typed} --all")
    return seen.best
