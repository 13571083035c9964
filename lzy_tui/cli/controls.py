"""Subcommands that tell a study what to do."""

import click

from lzy_tui.cli.arguments import find, id_argument, scope_argument
from lzy_tui.report.view import glance, snapshot
from lzy_tui.study.errors import InputError
from lzy_tui.study.paths import StudyPaths
lazy from lzy_tui.engine.control import Control
lazy from lzy_tui.engine.host import Host


@click.command()
@scope_argument
@id_argument(required=False)
@click.option("--freeze", is_flag=True, help="Freeze the running trials too. They keep their memory.")
def pause(paths: StudyPaths, prefix: str | None, freeze: bool) -> None:
    """Start no new trials; or freeze the trial ID."""
    control = Control(paths)
    click.echo(control.freeze(find(paths, prefix)[0], True) if prefix else control.pause(freeze))


@click.command()
@scope_argument
@id_argument(required=False)
def resume(paths: StudyPaths, prefix: str | None) -> None:
    """Go on after a pause or a stop; or thaw the trial ID.

    A study that is not running goes on in the background.
    """
    control = Control(paths)
    if prefix:
        click.echo(control.freeze(find(paths, prefix)[0], False))
    elif glance(paths).engine:
        click.echo(control.resume())
    else:
        Host(paths).resume_unattended()
        click.echo(f"Resumed in the background. To watch: lzy-tui {paths.typed}")


@click.command()
@scope_argument
@id_argument()
def kill(paths: StudyPaths, prefix: str) -> None:
    """End a running trial. A score that it has printed counts."""
    click.echo(Control(paths).kill(find(paths, prefix)[0]))


@click.command()
@scope_argument
@id_argument(required=False)
@click.option("--failed", is_flag=True, help="Every trial that failed, has no score, or timed out under a shorter -rt.")
def retry(paths: StudyPaths, prefix: str | None, failed: bool) -> None:
    """Run a trial again, or all that failed."""
    if bool(prefix) == failed:
        raise InputError("retry", "it takes either an ID or --failed", f"lzy-tui retry {paths.typed} --failed")
    click.echo(Control(paths).retry(find(paths, prefix)[0] if prefix else None))


@click.command()
@scope_argument
def stop(paths: StudyPaths) -> None:
    """End the study and its trials, ready to resume."""
    click.echo(Control(paths).stop())


@click.command()
@scope_argument
@click.option("--keep", type=click.IntRange(0), required=True, metavar="K", help="How many of the best to spare.")
def clean(paths: StudyPaths, keep: int) -> None:
    """Delete what all but the best trials wrote to {dir}."""
    click.echo(Control(paths).clean(snapshot(paths).ledger, keep))


COMMANDS = (pause, resume, kill, retry, stop, clean)
