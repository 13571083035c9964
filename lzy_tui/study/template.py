"""The command and its placeholders. A replacement stays literal text, however the command quotes it."""

import difflib
import re
import shlex
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from lzy_tui.study.attempt import Attempt
from lzy_tui.study.errors import InputError
from lzy_tui.study.scope import Scope

CONFIG = ""
"""The name inside `{}`."""
_PLACEHOLDER = re.compile(r"\{(\+{0,2}[\w./-]*)\}")
_SAFE = re.compile(r"[\w@%+=:,./-]+")
# Commands that hand the rest of their words to a second shell.
_SECOND_SHELL = re.compile(
    r"(?:^|[\s/(])(?:(?:ba|da|z|k|c|tc|a|fi)?sh|su|runuser|script|flock)\s(?:.*\s)?(?:-[a-zA-Z]*c|--command)[\s=]"
    r"|(?:^|\s)(?:eval|ssh|watch|parallel|trap|tmux)\s|\s--wrap[\s=]|<<<",
    re.DOTALL,
)
_PIPE_TO_SHELL = re.compile(r"\|\s*(?:\S*/)?(?:ba|da|z|k)?sh\s*(?:$|[;&|)\n]|-s)")
_HERE_DOCUMENT = re.compile(r"""<<-?\s*(?:'([^']+)'|"([^"]+)"|\\?([^\s;&|<>()]+))""")


class Quoting(Enum):
    BARE = auto()
    SINGLE = auto()
    DOUBLE = auto()
    TWICE = auto()
    """The shell reads the text again, in a way that we cannot quote for."""


@dataclass(frozen=True)
class Placeholder:
    name: str
    start: int
    end: int
    quoting: Quoting


@lru_cache(maxsize=64)
def placeholders(command: str) -> tuple[Placeholder, ...]:
    """Every `{word}`, ours or not. Raises ValueError if a quote or a bracket is left open."""
    return tuple(_scan(command))


def _scan(command: str) -> Iterator[Placeholder]:
    opened: list[str] = []  # what will close each of the quotes and substitutions that we are inside
    documents: list[str] = []  # the words that end the here-documents that start on the next line
    piped = [found.start() for found in _PIPE_TO_SHELL.finditer(command)]
    simple = at = 0  # where the current simple command starts, and where we are
    while at < len(command):
        char, inside = command[at], opened[-1] if opened else ""
        if (found := _PLACEHOLDER.match(command, at)) and (command[at - 1 : at] != "$"):
            twice = set(opened) - {"'", '"'} or _SECOND_SHELL.search(command[simple:at]) or any(p > at for p in piped)
            quoting = {"": Quoting.BARE, "'": Quoting.SINGLE}.get(inside, Quoting.DOUBLE)
            yield Placeholder(found[1], at, found.end(), Quoting.TWICE if twice else quoting)
            at = found.end() - 1
        elif char == inside:
            opened.pop()
        elif inside == "'":
            pass
        elif char == "\\":
            at += 1
        elif command.startswith(("$(", "${"), at):
            opened.append(")" if command[at + 1] == "(" else "}")
            at += 1
        elif char == "`" or (char in "'\"" and inside != '"'):
            opened.append(char)
        elif inside == '"':
            pass
        elif char == "(" and inside == ")":
            opened.append(")")
        elif char == "#" and not opened and command[at - 1 : at].strip() == "":
            at = (command + "\n").index("\n", at) - 1
        elif (found := _HERE_DOCUMENT.match(command, at)) and "<" not in command[at - 1 : at] and not opened:
            documents.append(found[found.lastindex or 0])
            at = found.end() - 1
        elif char == "\n" and documents:
            last = re.compile(rf"^\t*{re.escape(documents[-1])}$", re.MULTILINE).search(command, at)
            end = last.end() if last else len(command)
            for found in _PLACEHOLDER.finditer(command, at, end):
                if command[found.start() - 1] != "$":
                    yield Placeholder(found[1], *found.span(), Quoting.TWICE)
            documents.clear()
            simple = at = end
        elif char in ";&|\n" and not opened and command[at - 1 : at] not in ("<", ">"):
            simple = at + 1
        at += 1
    if opened:
        raise ValueError(opened[-1])


def command_line(command: str, attempt: Attempt, values: Mapping[str, str], repeat: int) -> str:
    """The command for one trial. Raises OSError for a value that is not safe where it goes."""
    replacements = attempt.filled(values, repeat) | {CONFIG: str(attempt.config)}
    pieces, at = [], 0
    for spot in placeholders(command):
        if spot.name in replacements:
            before = command[at : spot.start]
            # Empty quotes keep a value from running into a variable's name ($RUN{lr}) or a redirection ({n}>out).
            glued = re.search(r"\$\w+$", before) or command[spot.end : spot.end + 1] in ("<", ">")
            gap = '""' if glued and spot.quoting in (Quoting.BARE, Quoting.DOUBLE) else ""
            pieces += [before, gap, _quoted(replacements[spot.name], spot.quoting)]
            at = spot.end
    return "".join(pieces) + command[at:]


def _quoted(value: str, quoting: Quoting) -> str:
    if quoting is Quoting.BARE:
        return shlex.quote(value)
    if quoting is Quoting.SINGLE:
        return value.replace("'", "'\\''")
    if quoting is Quoting.DOUBLE:
        return re.sub(r'([\\"$`])', r"\\\1", value)
    if not _SAFE.fullmatch(value):
        raise OSError(f"{value} is not safe where the shell reads it twice")
    return value


def gives_seed(command: str, scope: Scope) -> bool:
    """Whether `{seed}` takes the repeat number to the program."""
    if "seed" in scope.axis:
        return any("{seed}" in value for value in scope["seed"].values)
    in_values = any("{seed}" in value for parameter in scope.parameters for value in parameter.values)
    return in_values or "LZY_SEED" in command or any(spot.name == "seed" for spot in placeholders(command))


def check_command(command: str, scope: Scope, place: str, folder: str) -> None:
    """Raises InputError if a value could not reach the program, or not as literal text. Trials live in `folder`."""
    try:
        spots = placeholders(command)
    except ValueError as error:
        raise InputError("the command", f"a closing {error} is missing", "check its quotes and brackets") from None
    named = {spot.name for spot in spots}
    if CONFIG not in named and "LZY_CONFIG" not in command:
        _check_names(named, scope, place)
    for spot in spots:
        if spot.quoting is not Quoting.TWICE:
            continue
        where = "where the shell reads it twice: in $( ), backticks, sh -c, eval, ssh or a here-document"
        if spot.name in scope.axis:
            parameter = scope[spot.name]
            for value in parameter.values:
                if not _SAFE.fullmatch(value.replace("{dir}", folder).replace("{seed}", "0")):
                    fix = f"move {{{spot.name}}} out of there, or put that part of the command in a script"
                    raise InputError(place, f"the value {value} is not safe {where}", fix, parameter.line)
        elif spot.name in (CONFIG, "dir") and not _SAFE.fullmatch(folder):
            fix = f'"${"LZY_DIR" if spot.name else "LZY_CONFIG"}" in place of {{{spot.name}}}'
            raise InputError("the command", f"the path {folder} is not safe {where}", fix)


def _check_names(named: Collection[str], scope: Scope, place: str) -> None:
    names = {name.lower(): name for name in scope.names}
    left_out = [parameter.name.lower() for parameter in scope.tuned if parameter.name not in named]
    for word in sorted(set(named) - {*scope.names, "dir", "seed"}):
        # Other braces, as in awk '{print}', are the user's own, so it takes less to look like a name that is missing.
        near = difflib.get_close_matches(word.lower(), left_out, 1, 0.6)
        if near := near or difflib.get_close_matches(word.lower(), names, 1, 0.8):
            meant = scope[names[near[0]]]
            problem = f"the command has {{{word}}}, which is not a parameter"
            raise InputError(place, problem, f"{{{meant.name}}}", meant.line)
    if not scope.axis.keys().isdisjoint(named):
        for parameter in scope.tuned:
            if parameter.name not in named:
                problem = f"{parameter.name} is tuned, but the command has neither {{{parameter.name}}} nor {{}}"
                fix = f"add {{{parameter.name}}} to the command, or leave {parameter.name} one value"
                raise InputError(place, problem, fix, parameter.line)
