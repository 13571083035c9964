"""Small changes to a scope file that leave the rest as the user wrote it: comments, spacing and line ends."""

import codecs
import re
from itertools import pairwise
from pathlib import Path

from lzy_tui.study import ranges
from lzy_tui.study.errors import InputError
from lzy_tui.study.files import read_text, rewrite_text
from lzy_tui.study.scope import Parameter, as_number
from lzy_tui.study.scope_file import LINE_END, parse_scope, split_line

_CONDITION = re.compile(r"@if\b")


def add_values(text: str, place: str, name: str, typed: str) -> str:
    """`typed` is as it would be on the line: a value, several, or a range. Raises InputError."""
    before = _parameter(text, place, name)
    if not typed or LINE_END.search(typed):
        raise InputError(place, "there is no value to add", "a value such as 0.5", before.line)
    added = _parameter(f"{name},{typed}", place, name)
    if set(added.values) <= set(before.values):
        raise InputError(place, f"{name} has {typed} already", "another value", before.line)
    if split_line(f"{name},{typed}").comment:
        raise InputError(place, f"{typed} has a comment in it", "quotes round it, if it is one value", before.line)
    start, line = _line(text, before)
    fields, ends = split_line(line).fields, _ends(line)
    at = start + ends[_place_for(before, added, fields)]
    comma = ", " if line[ends[0] :].lstrip().startswith(", ") else ","
    return f"{text[:at]}{comma}{typed}{text[at:]}"


def pin(text: str, place: str, name: str, value: str) -> str:
    """One value in place of all. The line as it was stays above it as a comment, to be had back."""
    parameter = _parameter(text, place, name)
    start, line = _line(text, parameter)
    end = found[0] if (found := LINE_END.search(text, start) or LINE_END.search(text)) else "\n"
    condition = [field for field in split_line(line).fields if _CONDITION.match(field)]
    return f"{text[:start]}# {line}{end}{','.join((name, value, *condition))}{text[start + len(line) :]}"


def wider(parameter: Parameter, upwards: bool) -> str | None:
    """The next value beyond one end, at the pace of those before it. None where there is no sensible one."""
    if len(numbers := sorted(set(parameter.numbers or ()))) < 2:
        return None
    if numbers[-1] <= 0:
        mirrored = wider(Parameter(parameter.name, tuple(str(-number) for number in numbers)), not upwards)
        return mirrored and ranges.spell(-float(mirrored))
    whole, positive = all(map(str.isdigit, parameter.values)), [number for number in numbers if number > 0]
    if numbers[0] >= 0 and _geometric(positive):
        edge, inner = positive[-1 if upwards else 0], positive[-2 if upwards else 1]
        beyond = edge * (edge / inner)
    else:
        edge, inner = numbers[-1 if upwards else 0], numbers[-2 if upwards else 1]
        beyond = edge + (edge - inner)
        if beyond <= 0 <= numbers[0]:
            beyond = edge / 2
    if upwards and 0.5 < edge < 1 <= beyond:  # most likely a momentum, a decay or a probability
        beyond = (edge + 1) / 2
    if as_number(str(beyond)) is None:
        return None
    beyond = float(round(beyond)) if whole else ranges.shorten(beyond)
    return None if beyond in numbers or (whole and beyond <= 0) else ranges.spell(beyond)


def save(path: Path, place: str, was: str, text: str) -> None:
    """Raises InputError if the file no longer holds `was`: a change made outside is never overwritten."""
    if read_text(path, place) != was:
        raise InputError(place, "was changed outside this screen", "make your change again on the new text")
    rewrite_text(path, "\ufeff" * path.read_bytes().startswith(codecs.BOM_UTF8) + text)


def _geometric(numbers: list[float]) -> bool:
    """Whether the ratios of neighbours are more alike than their differences. Of two, if they lie far apart."""
    if len(numbers) < 3:
        return len(numbers) == 2 and numbers[1] >= 2 * numbers[0]
    ratios, steps = [b / a - 1 for a, b in pairwise(numbers)], [b - a for a, b in pairwise(numbers)]
    return max(ratios) * min(steps) < max(steps) * min(ratios)


def _parameter(text: str, place: str, name: str) -> Parameter:
    if name not in (scope := parse_scope(text, place)).axis:
        raise InputError(place, f"{name} is not a parameter", f"add a line for {name}")
    return scope[name]


def _line(text: str, parameter: Parameter) -> tuple[int, str]:
    """Where the parameter's line starts, and the line without its end."""
    start = [0, *(found.end() for found in LINE_END.finditer(text))][parameter.line - 1]
    return start, LINE_END.split(text[start:], 1)[0]


def _ends(line: str) -> list[int]:
    ends = [0]
    for field in split_line(line).fields:
        ends.append(line.index(field, ends[-1]) + len(field))
    return ends[1:]


def _place_for(parameter: Parameter, added: Parameter, fields: tuple[str, ...]) -> int:
    """The field after which new values go: in their place among ordered numbers, or else last."""
    valued = [at for at, field in enumerate(fields) if at and not _CONDITION.match(field)]
    numbers = list(parameter.numbers or ())
    if added.numbers and len(numbers) > 1 and numbers in (sorted(numbers), sorted(numbers, reverse=True)):
        sign = 1 if numbers[0] < numbers[-1] else -1
        # Under an @if, the first value is the one written where the condition fails, so it stays first.
        for at in valued[bool(parameter.condition) :]:
            if sign * float(parse_scope(f"n,{fields[at]}", "")["n"].values[0]) > sign * added.numbers[0]:
                return at - 1
    return valued[-1]
