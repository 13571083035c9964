"""Reading a scope file: a name, then its values, on each line."""

import difflib
import re
from dataclasses import dataclass

from lzy_tui.study import ranges
from lzy_tui.study.errors import InputError
from lzy_tui.study.scope import Condition, Parameter, Scope, as_number

MAX_NAMES = 500
MAX_VALUES_IN_ALL = 100_000
MAX_NESTING = 20
NAME = re.compile(r"\+{0,2}[\w./-]+")
LINE_END = re.compile(r"\r\n|\r|\n")
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|"[^"]*"|'[^']*'""")
_FORM = re.compile(r"@(log|lin|int|if|[A-Za-z]+$|[A-Za-z]+(?=[\s(]))(?![A-Za-z_.])\s*(.*)")
_UNSEEN = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u200b\u2028\u2029\u2060\ufeff]")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_WRONG_SEPARATORS = {
    "，": "full-width commas",
    "、": "Chinese enumeration commas",
    "；": "full-width semicolons",
    ";": "semicolons",
    "\t": "tabs",
    "=": "an equals sign",
    ":": "a colon",
    "|": "bars",
    " ": "spaces",
    "\xa0": "spaces",
}


class _Mistake(Exception):
    """A problem and its fix, on the line being read."""


@dataclass(frozen=True)
class Line:
    """A line as it was typed: the name and the values, with ranges not expanded, and the comment after them."""

    fields: tuple[str, ...]
    comment: str


def parse_scope(text: str, place: str) -> Scope:
    """Raises InputError, with the line at fault."""
    parameters: dict[str, Parameter] = {}
    count = 0
    for number, line in enumerate(LINE_END.split(text), 1):
        try:
            if not (fields := split_line(line).fields):
                continue
            parameter = _parameter(fields, number)
            if earlier := parameters.get(parameter.name):
                raise _Mistake(f"{parameter.name} is already on line {earlier.line}", "put all its values on one line")
            if len(parameters) == MAX_NAMES:
                raise _Mistake(f"there are more than the limit of {MAX_NAMES} names", "move fixed ones to the program")
            if (count := count + len(parameter.values)) > MAX_VALUES_IN_ALL:
                raise _Mistake(f"there are more than the limit of {MAX_VALUES_IN_ALL:,} values", "coarser ranges")
            parameters[parameter.name] = parameter
        except _Mistake as mistake:
            raise InputError(place, mistake.args[0], mistake.args[1], number) from None
    if not parameters:
        raise InputError(place, "there is no parameter in it", "lr,0.01,0.001", 1)
    for parameter in parameters.values():
        try:
            _check_condition(parameter, parameters)
        except _Mistake as mistake:
            raise InputError(place, mistake.args[0], mistake.args[1], parameter.line) from None
    return Scope(tuple(parameters.values()))


def split_line(line: str) -> Line:
    """Split at the commas that are outside brackets and outside a value that starts with a quote."""
    if line.lstrip().startswith("#"):
        return Line((), line)
    if unseen := _UNSEEN.search(line.strip()):
        if unseen[0] == "\0":
            raise _Mistake("the file is not UTF-8 text", "save it as UTF-8")
        raise _Mistake(f"there is an invisible character (U+{ord(unseen[0]):04X})", "type the line again")
    fields: list[str] = []
    closers: list[str] = []
    start = at = 0
    blank = True
    while at < len(line):
        char = line[at]
        if char in "\"'" and (blank or (closers and not line[at - 1].isalnum())):
            if not (quoted := _QUOTED.match(line, at)):
                raise _Mistake(f"the quote in {_short(line[at:])} is not closed", f"end the value with {char}")
            at = quoted.end() - 1
        elif char == "#" and not closers and _starts_comment(line, at, blank):
            break
        elif char in _CLOSERS:
            closers.append(_CLOSERS[char])
        elif closers and char == closers[-1]:
            closers.pop()
        elif char == "," and not closers:
            fields.append(line[start:at].strip())
            start = at + 1
        at += 1
        blank = at == start or (blank and char.isspace())
    if closers:
        raise _Mistake(f"the bracket in {_short(line[start:])} is not closed", f"end the value with {closers[-1]}")
    fields.append(line[start:at].strip())
    while fields and not fields[-1]:
        fields.pop()
    return Line(tuple(fields), line[at:])


def _starts_comment(line: str, at: int, blank: bool) -> bool:
    """`0.1 # note` ends in a comment; `#ff0000` and `C#` are values."""
    return line[at - 1].isspace() and (not blank or line[at + 1 : at + 2] in ("", " ", "#"))


def _parameter(fields: tuple[str, ...], number: int) -> Parameter:
    name, *items = fields
    _check_name(name, items)
    values: dict[str, None] = {}
    typed = {as_number(item) for item in items}
    condition, forms = None, 0
    for item in dict.fromkeys(items):
        if not (form := _FORM.fullmatch(item)):
            _check_value(name, item, alone=len(items) == 1)
            values[item] = None
        elif form[1] != "if":
            if (forms := forms + 1) > 20:
                raise _Mistake(f"{name} has more than the limit of 20 ranges", "fewer, wider ones")
            values.update((v, None) for v in _range(name, form[1], form[2]) if float(v) not in typed)
        elif condition:
            raise _Mistake(f"{name} has a second @if", "keep one, and give the parameter that it names the other")
        else:
            condition = _condition(form[2])
        if len(values) > ranges.MAX_VALUES:
            raise _Mistake(f"{name} has more than the limit of {ranges.MAX_VALUES:,} values", "a coarser range")
    if not values:
        raise _Mistake(f"{name} has no values", f"{name},0.1,0.2")
    return Parameter(name, tuple(values), condition, number)


def _check_name(name: str, items: list[str]) -> None:
    if NAME.fullmatch(name):
        return
    if not name:
        raise _Mistake("the line starts with a comma, so it has no name", "lr,0.01,0.001")
    if name[0] in "\"'":
        bare = ",".join(field.strip("\"'") for field in (name, *items))
        raise _Mistake(f"the name {_short(name)} is in quotes, as a spreadsheet saves it", _short(bare))
    for separator, called in _WRONG_SEPARATORS.items():
        if separator in name:
            parts = filter(None, re.split(f"[{re.escape(''.join(_WRONG_SEPARATORS))}]", name))
            fix = _short(",".join((*parts, *items)))
            raise _Mistake(f"{_short(name)} has {called} where a plain comma belongs", f"{fix} (a note starts with #)")
    raise _Mistake(f"{_short(name)} is not a name", "letters, digits and _ . / - only, as in lr,0.01,0.001")


def _check_value(name: str, value: str, alone: bool) -> None:
    if not value:
        raise _Mistake(f"{name} has an empty value between two commas", 'remove a comma, or write ""')
    if value[0] in "\"'[({":
        return
    for separator in "，、；\t;":
        parts = [part.strip() for part in value.split(separator) if part.strip()]
        if separator == ";":  # `a;b` and `64;64,128;128` are values that people mean
            wrong = alone and all(as_number(part) is not None for part in parts)
        else:  # and so is a Chinese sentence
            wrong = separator == "\t" or all(part.isascii() for part in parts)
        if wrong and separator in value:
            problem = f"{_short(value)} has {_WRONG_SEPARATORS[separator]} where a plain comma belongs"
            raise _Mistake(problem, f"{_short(','.join((name, *parts)))} (or quotes round it, if it is one value)")
    if glued := re.search(r"\s@(if|log|lin|int)\b", value):
        raise _Mistake(f"there is no comma before @{glued[1]}", _short(f"{name},{value.replace(' @', ',@')}"))


def _range(name: str, form: str, arguments: str) -> list[str]:
    if form not in ranges.EXAMPLES:
        raise _Mistake(f"@{form} is not a form", "@log A B N, @lin A B N, @int A B [STEP] or @if NAME=V1|V2")
    try:
        return ranges.expand(form, arguments.split())
    except ValueError as error:
        raise _Mistake(f"@{form} {error}", f"{name},{ranges.EXAMPLES[form]}") from None


def _condition(text: str) -> Condition:
    name, _, wanted = text.partition("=")
    values = tuple(value.strip() for value in wanted.split("|"))
    if not NAME.fullmatch(name.strip()) or not all(values):
        raise _Mistake("@if takes a name, = and values", "@if optimizer=sgd|adam")
    return Condition(name.strip(), values)


def _check_condition(parameter: Parameter, parameters: dict[str, Parameter]) -> None:
    if not (condition := parameter.condition):
        return
    if not (parent := parameters.get(condition.name)):
        near = difflib.get_close_matches(condition.name, parameters, 1)
        fix = f"@if {near[0]}={'|'.join(condition.values)}" if near else f"add a line for {condition.name}"
        raise _Mistake(f"@if names {condition.name}, which is not a parameter", fix)
    # A parent that is pinned to one value switches its dependants off, which is what pinning it is for.
    if parent.tuned and (missing := [value for value in condition.values if value not in parent.index]):
        raise _Mistake(f"{parent.name} has no value {missing[0]}", f"@if {parent.name}={parent.values[0]}")
    for _ in range(MAX_NESTING):
        if parent is parameter:
            raise _Mistake(f"{parameter.name} depends on itself through @if", "remove one of the conditions")
        if not parent.condition or not (parent := parameters.get(parent.condition.name)):
            return
    raise _Mistake(f"@if goes round in a circle, or deeper than the limit of {MAX_NESTING}", "fewer conditions")


def _short(text: str) -> str:
    text = text.strip()
    return text if len(text) <= 60 else text[:59] + "…"
