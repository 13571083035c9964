"""Subcommands that read a study. What only one of them needs is imported lazily, so that the quick ones stay quick."""

import os
import sys
import time
from pathlib import Path
lazy import shutil

import click

from lzy_tui.cli.arguments import best_trial, find, id_argument, scope_argument
from lzy_tui.report.status import slot_lines, status_lines
from lzy_tui.report.view import glance, snapshot
from lzy_tui.study.errors import InputError, StudyError
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.trial import Status
lazy from lzy_tui.report.dossier import dossier_lines
lazy from lzy_tui.report.export import export
lazy from lzy_tui.report.harmless import harmless
lazy from lzy_tui.report.plots import as_text, best_so_far, save_picture
lazy from lzy_tui.report.summary import summary_lines

_FORMATS = ("csv", "json", "xlsx")


@click.command()
@scope_argument
def status(paths: StudyPaths) -> None:
    """How the study stands, and what is in its slots."""
    seen = glance(paths)
    slots = slot_lines(seen)
    click.echo("\n".join([*status_lines(seen), *([""] if slots else []), *slots]))


@click.command()
@scope_argument
def best(paths: StudyPaths) -> None:
    """Print the best config file, and nothing else."""
    trial = best_trial(paths)
    click.echo(paths.attempt(trial).config_text(trial.config, trial.repeat).encode(), nl=False)
    if trial.status is not Status.DONE:
        click.echo(f"The best trial, {trial.short}, has the status {trial.status}: {trial.note}", err=True)


@click.command()
@scope_argument
def summary(paths: StudyPaths) -> None:
    """The best of each contender and value, and what matters."""
    click.echo("\n".join(summary_lines(snapshot(paths))))


@click.command()
@scope_argument
@id_argument()
def cat(paths: StudyPaths, prefix: str) -> None:
    """All that is known of a trial. ID may be shortened, or be `best`."""
    click.echo("\n".join(dossier_lines(paths, glance(paths).plan, *find(paths, prefix))))


@click.command()
@scope_argument
@id_argument()
@click.option("-f", "--follow", is_flag=True, help="Go on printing until the trial ends.")
def log(paths: StudyPaths, prefix: str, follow: bool) -> None:
    """Print a trial's output. ID may be shortened, or be `best`."""
    trial = find(paths, prefix)[0]
    attempt, out = paths.attempt(trial), sys.stdout.buffer
    while follow and trial.live and not (attempt.log.exists() or attempt.outcome()):
        time.sleep(0.1)
    if not attempt.log.exists():
        raise StudyError(trial.short, f"has no log ({trial.note or trial.status})", f"lzy-tui cat {paths.typed} ID")
    with attempt.log.open("rb") as file:
        while True:
            ended = not (follow and trial.live) or attempt.outcome()
            while block := file.read(1 << 20) + file.readline(1 << 16):
                out.write(harmless(block) if out.isatty() else block)
            out.flush()
            if ended:
                return
            time.sleep(0.2)
            file.seek(min(file.tell(), attempt.log.stat().st_size))  # its middle may have been cut


@click.command()
@scope_argument
@click.option("--format", "form", type=click.Choice(_FORMATS), help="Default: by the ending of -o, else csv.")
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write this file.")
@click.option("--all", "history", is_flag=True, help="Also trials of earlier code, and values no longer in the scope.")
def collect(paths: StudyPaths, form: str | None, output: Path | None, history: bool) -> None:
    """Export the trials as CSV, JSON or xlsx."""
    if (form := form or (output.suffix[1:].lower() if output else "csv")) not in _FORMATS:
        raise InputError(str(output), "its ending names no format", "-o trials.csv, .json or .xlsx, or --format")
    if form == "xlsx" and not output and os.isatty(1):
        raise InputError("--format xlsx", "a spreadsheet cannot go to the terminal", "-o trials.xlsx")
    data = export(snapshot(paths), form, history)
    if output:
        output.write_bytes(data)
    else:
        click.echo(data, nl=False)


@click.command()
@scope_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write a PNG, SVG or PDF.")
def plot(paths: StudyPaths, output: Path | None) -> None:
    """Plot the best score so far, for each contender."""
    if not (chart := best_so_far(snapshot(paths).ledger)).series:
        raise StudyError(paths.typed, "no trial has a score yet", f"lzy-tui status {paths.typed}")
    if output:
        save_picture(chart, output)
    else:
        width, height = shutil.get_terminal_size()
        click.echo(as_text(chart, width, min(30, height - 2), os.isatty(1) and not os.environ.get("NO_COLOR")))


COMMANDS = (status, best, summary, cat, log, collect, plot)
