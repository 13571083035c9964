"""Checks of a setting's value, as typed in an option or in the settings file. Each raises ValueError."""

import difflib
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from lzy_tui.study.scope import as_number

type Check = Callable[[Any], Any]
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_SPAN = re.compile(r"(\d+\.?\d*|\.\d+)\s*([smhd])[a-z]*\s*")


def text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("must be text that is not empty")
    return value


def name(value: Any) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f]", text(value)):
        raise ValueError("must be one line of plain text")
    return str(value)


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false")
    return value


def table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("must be a table")
    return dict(json.loads(json.dumps(value, default=str)))  # TOML reads walltime = 08:00:00 as a time of day


def whole(least: int, most: int = 10**18) -> Check:
    def check(value: Any) -> int:
        if not re.fullmatch(r"-?\d{1,19}", str(value).strip()) or not least <= int(value) <= most:
            raise ValueError(f"must be a whole number from {least}" + (f" to {most:,}" if most < 10**18 else " up"))
        return int(value)

    return check


def positive(below: float | None = None) -> Check:
    def check(value: Any) -> float:
        number = as_number(str(value))
        if number is None or number <= 0 or (below is not None and number >= below):
            raise ValueError("must be a number above 0" + ("" if below is None else f" and below {below:g}"))
        return number

    return check


def one_of(*choices: str) -> Check:
    def check(value: Any) -> str:
        if (word := str(value).lower()) not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}")
        return word

    return check


def or_none(check: Check) -> Check:
    """`none` takes a saved setting away again."""
    return lambda value: None if value == "none" else check(value)


def span(value: Any) -> str:
    if not isinstance(value, str) or _SPAN.sub("", value.strip().lower()) or not span_seconds(value):
        raise ValueError("must be a time with its unit (s, m, h or d)")
    return value


def span_seconds(value: str) -> float:
    return sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in _SPAN.findall(value.lower()))


def pattern(value: Any) -> str:
    try:
        groups = re.compile(text(value)).groups
    except re.error as error:
        raise ValueError(f"is not a regular expression ({error})") from None
    if groups != 1:
        raise ValueError(f"must have one group in round brackets, for the number, and has {groups}")
    return str(value)


def devices(value: Any) -> str:
    names = [str(name).strip() for name in (value if isinstance(value, list) else str(value).split(","))]
    named = all(re.fullmatch(r"\d+|(GPU|MIG)-[\w/-]+", name) for name in names)
    if not names or not (named or names in (["all"], ["none"], ["idle"])):
        raise ValueError("must be GPU numbers, all, idle or none")
    return ",".join(dict.fromkeys(names))


def nearest(word: str, known: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(word, list(known), 1)), None)
