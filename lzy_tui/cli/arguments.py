"""The arguments that the subcommands share."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from lzy_tui.report.view import as_its_keeper_has_it, glance
from lzy_tui.study.errors import StudyError
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.store import Store
from lzy_tui.study.trial import Status, Trial

F = TypeVar("F", bound=Callable[..., Any])


def _complete_id(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    with contextlib.suppress(StudyError, KeyError):
        trials = Store(context.params["paths"]).attempts(prefix=typed)
        return [CompletionItem(short) for short in dict.fromkeys(trial.short for trial in trials)]
    return []


scope_argument = click.argument(
    "paths", metavar="SCOPE", type=click.Path(), callback=lambda _, __, typed: typed and StudyPaths.of(typed)
)


def id_argument(required: bool = True) -> Callable[[F], F]:
    return click.argument(
        "prefix", metavar="ID" if required else "[ID]", required=required, shell_complete=_complete_id
    )


def find(paths: StudyPaths, prefix: str) -> tuple[Trial, list[Trial]]:
    """The attempt that an ID, or the word `best`, stands for; and all attempts of its trial."""
    if prefix == "best":
        prefix = best_trial(paths).id
    attempts = [as_its_keeper_has_it(paths, trial) for trial in Store(paths).find(prefix)]
    telling = [trial for trial in attempts if trial.live or not (trial.probe or trial.status is Status.INTERRUPTED)]
    return (telling or attempts)[-1], attempts


def best_trial(paths: StudyPaths) -> Trial:
    if not (best := glance(paths).best):
        raise StudyError(paths.typed, "no trial has a score yet", f"lzy-tui status {paths.typed}")
    return best
