"""`lzy-tui SCOPE` and `lzy-tui demo`: start a study, resume it, or attach to it."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from lzy_tui.cli.options import assumptions, checked_settings, study_options
from lzy_tui.study.errors import InputError
from lzy_tui.study.paths import StudyPaths
lazy from lzy_tui.cli.headless import run_headless
lazy from lzy_tui.demo.setup import lay_out
lazy from lzy_tui.engine.request import Request
lazy from lzy_tui.ui.launch import run_screen


@click.command(params=study_options(), hidden=True)
@click.argument("scope", required=False, type=click.Path())
@click.option("-s", "--scope", "named", type=click.Path(), metavar="FILE", help="The scope file, in place of SCOPE.")
def run(scope: str | None, named: str | None, **given: Any) -> int:
    """Start a study, resume it, or attach to it if it is running."""
    if scope and named and scope != named:
        fix = "one scope file; quotes round the command after -c; and a look at the spelling of options that start -s"
        raise InputError("lzy-tui", f"both {named!r} (after -s) and {scope!r} were taken for the scope file", fix)
    if not (typed := scope or named):
        raise InputError("lzy-tui", "no scope file is named", "lzy-tui scope.config, or lzy-tui demo")
    return _start(StudyPaths.of(typed), checked_settings(given), given)


@click.command(params=study_options())
def demo(**given: Any) -> int:
    """Tune a small real model, with nothing to set up.

    It keeps its scope, its program and its results in ./lzy-demo.
    """
    options = checked_settings(given)
    paths, defaults = lay_out(Path("lzy-demo"))
    return _start(paths, defaults | options, given)


def _start(paths: StudyPaths, options: dict[str, Any], given: dict[str, Any]) -> int:
    checkpoint = given["checkpoint"] and str(Path(given["checkpoint"]).expanduser().absolute())
    request = Request(options, given["reuse"], checkpoint, assumptions(given["assume"]))
    if given["headless"] or not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM") == "dumb":
        return run_headless(paths, request)
    sys.stdout.flush()
    return run_screen(paths, request)
