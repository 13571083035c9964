"""The `lzy-tui` command."""

import gc
import io
import os
import sys
lazy import glob

import click
from click.shell_completion import CompletionItem

from lzy_tui.cli import controls, results
from lzy_tui.cli.run import demo, run
from lzy_tui.study.errors import StudyError

_RUN = "SCOPE"
"""The name of the command that is meant when none is given, as its usage line shows it."""


class _Command(click.Group):
    """`lzy-tui SCOPE …` is the main form, so whatever is not a subcommand goes to `run`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "--version") and not {"-h", "--help"} & set(args):
            args = [_RUN, *args]
        elif args and args[0] not in (*self.commands, "--version"):
            args = ["--help"]
        return super().parse_args(ctx, args)

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_usage(ctx.command_path, "SCOPE [OPTIONS]")
        formatter.write_usage(ctx.command_path, "COMMAND SCOPE [ID]", prefix="       ")

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        with formatter.section("Options"):
            parameters = [each for each in (*run.params, *self.get_params(ctx)) if isinstance(each, click.Option)]
            formatter.write_dl([record for each in parameters if (record := each.get_help_record(ctx))])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        if incomplete.startswith("-"):
            return run.shell_complete(ctx, incomplete)
        # A shell takes either words or "any file", so the files are listed here, beside the subcommands.
        files = glob.glob(glob.escape(incomplete) + "*")  # noqa: PTH207 (the typed text must be kept as it is)
        commands = super().shell_complete(ctx, incomplete)
        return commands + [CompletionItem(file) for file in files] if commands else [CompletionItem(incomplete, "file")]


@click.group(cls=_Command, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="lzy-tui", message="lzy-tui %(version)s")
def command() -> None:
    """Tune a training program, in any language, in your terminal.

    \b
    SCOPE is a file with a name and its values on each line:  lr,0.01,0.001
    The program reads a file of `name = value` lines and prints:  laozhongyi_0.93
    The first time:  lzy-tui scope.config -c "python3 train.py {}"
    Then `lzy-tui scope.config` resumes the study, or attaches to it.
    """


command.add_command(run, _RUN)
for subcommand in (demo, *results.COMMANDS, *controls.COMMANDS):
    command.add_command(subcommand)


def main() -> None:
    gc.set_threshold(20_000)  # imports and a large study make many objects that last, and little garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        sys.exit(command.main(prog_name="lzy-tui", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        _leave(error.format_message(), 2)
    except click.UsageError as error:
        name = error.ctx.info_name if error.ctx and error.ctx.parent else _RUN
        helper = "lzy-tui --help" if name == _RUN else f"lzy-tui {name} --help"
        _leave(f"lzy-tui: {error.format_message().rstrip('.')}. Try: {helper}", 2)
    except StudyError as error:
        _leave(str(error), error.exit_code)
    except click.Abort:
        sys.exit(130)
    except OSError as error:
        place = error.filename or "lzy-tui"
        _leave(f"{os.fsdecode(place)}: {error.strerror or error}. Try: check the path, its permissions and the disk", 1)


def _leave(message: str, code: int) -> None:
    click.echo(message, err=True)
    sys.exit(code)
