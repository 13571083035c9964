"""The options of a study, made from the declarations of its settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from lzy_tui.study.errors import InputError
from lzy_tui.study.settings import Declaration, Settings, declarations

_DECLARED = {key: declared for key, declared in declarations(Settings).items() if declared.option}


def study_options() -> list[click.Parameter]:
    return [
        *(_option(key, declared) for key, declared in _DECLARED.items()),
        click.Option(["--headless"], is_flag=True, help="Plain lines and no screen; implied without a terminal."),
        click.Option(
            ["--reuse"], count=True, help="The program's last change does not affect its scores. Twice: last two."
        ),
        click.Option(
            ["--assume"],
            multiple=True,
            metavar="NAME=VALUE",
            help="Earlier results count as run with this value of a new or changed name.",
        ),
        click.Option(
            ["-cp", "--checkpoint"], type=click.Path(), help="Take in the Laozhongyi checkpoint PATH.<number>."
        ),
    ]


def _option(key: str, declared: Declaration) -> click.Option:
    *flags, last = declared.option.split()
    if last.startswith("-"):
        return click.Option([last, key], default=None, help=declared.help)

    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
        if last == "DIR":
            return [CompletionItem(typed, type="dir")]
        return [CompletionItem(choice) for choice in declared.choices if choice.startswith(typed)]

    return click.Option([*flags, key], metavar=last, help=declared.help, shell_complete=complete)


def checked_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings among the options that were given."""
    checked = {}
    for key, declared in _DECLARED.items():
        if given[key] is None:
            continue
        flag = declared.option.split()[0]
        try:
            checked[key] = declared.check(given[key])
        except ValueError as error:
            example = f"'{declared.example}'" if set(declared.example) & set(" \\") else declared.example
            raise InputError(flag, f"{given[key]!r} {error}", f"{flag} {example}") from None
    if checked.get("working_dir"):
        checked["working_dir"] = str(Path(checked["working_dir"]).expanduser().resolve())
    return checked


def assumptions(pairs: tuple[str, ...]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise InputError("--assume", f"{wrong[0]!r} is not NAME=VALUE", "--assume dropout=0")
    return {name: value for name, _, value in (pair.partition("=") for pair in pairs)}
