"""From what the user typed and saved to a checked plan."""

import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from lzy_tui.study import records
from lzy_tui.study.errors import InputError
from lzy_tui.study.files import read_text
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.plan import Plan, entrants
from lzy_tui.study.scope import Scope
from lzy_tui.study.scope_file import parse_scope
from lzy_tui.study.settings import Settings
from lzy_tui.study.settings_file import read_settings
from lzy_tui.study.template import check_command, placeholders

# These choose which program a command means. The rest of the environment may hold secrets, and is never stored.
PROGRAM_VARIABLES = (
    *("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "VIRTUAL_ENV", "PYENV_VERSION"),
    *("CONDA_PREFIX", "CONDA_DEFAULT_ENV", "CONDA_EXE", "CONDA_PYTHON_EXE", "CONDA_SHLVL", "JAVA_HOME", "CLASSPATH"),
)
# What a score means rests on these, so they hold even when the settings file could not take them.
_DEFINING = ("command", "working_dir", "score", "minimize", "take")


@dataclass(frozen=True)
class Request:
    """One `lzy-tui SCOPE …`, with the shell that it came from."""

    options: dict[str, Any] = field(default_factory=dict)
    """Checked values, by the name of their setting. None takes a setting away."""
    reuse: int = 0
    """How many of the program's last changes do not affect its scores."""
    checkpoint: str | None = None
    assume: dict[str, str] = field(default_factory=dict)
    directory: str = field(default_factory=os.getcwd)
    environment: dict[str, str | None] = field(
        default_factory=lambda: {name: os.environ.get(name) for name in PROGRAM_VARIABLES}
    )


class NoCommand(InputError):
    def __init__(self, paths: StudyPaths) -> None:
        super().__init__(paths.typed, "no command is known", f'lzy-tui {paths.typed} -c "python3 train.py {{}}"')


def revise(paths: StudyPaths, earlier: Plan | None, request: Request, *, starting: bool) -> Plan:
    """The plan that the files and the request make. A start takes the settings file whole; a running study takes
    only what has changed in it. Raises InputError, and touches nothing."""
    main = read_text(paths.scope, paths.typed)
    parse_scope(main, paths.typed)
    saved = read_settings(paths.settings, f"{paths.typed}.toml")
    if earlier and not starting and not paths.settings.exists():  # as after git stash -u
        saved = earlier.saved
    settings = _settings(paths, earlier, saved, request.options, starting)
    scopes = {"": main}
    for entrant in entrants(settings):
        if not (entrant.command or settings.command):
            raise NoCommand(paths)
        if entrant.scope and entrant.scope not in scopes:
            scopes[entrant.scope] = read_text(paths.scope_file(entrant.scope), paths.place(entrant.scope))
            parse_scope(scopes[entrant.scope], paths.place(entrant.scope))
    shell = earlier if earlier and "command" not in request.options else request
    directory = shell.directory
    if settings.working_dir:
        directory = os.path.normpath(paths.scope.parent / Path(settings.working_dir).expanduser())
    if not Path(directory).is_dir():
        raise InputError(directory, "the working directory is not there", "-wd DIR")
    home = earlier.home if earlier and directory == earlier.directory and shell is earlier else str(paths.scope.parent)
    plan = Plan(settings, scopes, directory, shell.environment, saved, home=home)
    if earlier:
        spent = max(earlier.spent_seeds, earlier.settings.repeats)
        plan = replace(plan, assumptions=earlier.assumptions, spent_seeds=spent)
    for name, value in request.assume.items():
        check_assumption(plan, name, value)
    for contender in plan.contenders.values():
        check_scope(paths, earlier, contender.name, contender.command, contender.scope, contender.scope_file)
    return plan


def check_scope(paths: StudyPaths, earlier: Plan | None, name: str, command: str, scope: Scope, file: str) -> None:
    """Raises InputError if the contender `name` could not run `command` under `scope`."""
    check_command(command, scope, paths.place(file), str(paths.trials))
    if earlier and (before := earlier.contenders.get(name)):
        for spot in placeholders(command):
            if spot.name in before.scope.axis and spot.name not in (*scope.names, "dir", "seed"):
                problem = f"{spot.name} is gone, and the command still has {{{spot.name}}}"
                raise InputError(paths.place(file), problem, f"{spot.name},{before.scope[spot.name].values[0]}", 1)


def check_assumption(plan: Plan, name: str, value: str) -> None:
    parameters = [contender.scope[name] for contender in plan.contenders.values() if name in contender.scope.axis]
    if parameters and not any(value in parameter.index for parameter in parameters):
        raise InputError(
            f"--assume {name}={value}", "is not in the scope", f"--assume {name}={parameters[0].values[0]}"
        )


def implied(options: dict[str, Any], strategy: str | None) -> dict[str, Any]:
    """A temperature or a cooling ratio means `sa`, unless the strategy is given or already is one that has them."""
    annealing = options.keys() & {"temperature", "cooling"} and strategy not in ("vsa", "war")
    return {"strategy": "sa", **options} if annealing else options


def _settings(
    paths: StudyPaths, earlier: Plan | None, saved: dict[str, Any], options: dict[str, Any], starting: bool
) -> Settings:
    before, was_saved = (asdict(earlier.settings), earlier.saved) if earlier else ({}, {})
    if starting:
        removed = was_saved.keys() - {"command"} if paths.settings.exists() else set()
        values = {key: before[key] for key in _DEFINING if key in before and key not in removed} | saved
    else:
        edited = (key for key in {*saved, *was_saved.keys() - {"command"}} if saved.get(key) != was_saved.get(key))
        values = before | {key: saved.get(key) for key in edited}
    if starting and not values.get("contender"):
        values = implied(values, None)
    values |= implied(options, values.get("strategy") or ("war" if values.get("contender") else None))
    settings = records.decode(Settings, {key: value for key, value in values.items() if value is not None})
    new_pattern = earlier and options.get("score") not in (None, earlier.settings.score) and "minimize" not in options
    if settings.score and (settings.minimize is None or new_pattern):
        problem = "a score pattern needs a direction"
        raise InputError("--score", problem, "--minimize for a loss, or --maximize for an accuracy")
    return settings
