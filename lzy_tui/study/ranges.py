"""`@log`, `@lin` and `@int`: ranges that expand to short, readable values."""

import math

from lzy_tui.study.scope import as_number

MAX_VALUES = 10_000
EXAMPLES = {"log": "@log 1e-5 1e-2 4", "lin": "@lin 0 0.5 6", "int": "@int 1 4"}


def expand(form: str, words: list[str]) -> list[str]:
    """The values of a range, ends included. Raises ValueError, saying what is wrong with it."""
    numbers = [n for word in words if (n := as_number(word)) is not None]
    if len(numbers) != len(words) or len(numbers) not in ((2, 3) if form == "int" else (3,)):
        raise ValueError("takes two ends and " + ("perhaps a step" if form == "int" else "a count"))
    first, last, *rest = numbers
    if form == "int":
        return _whole_numbers(first, last, rest[0] if rest else 1.0)
    if not rest[0].is_integer() or not 2 <= rest[0] <= MAX_VALUES:
        raise ValueError(f"needs a whole count from 2 to {MAX_VALUES:,}")
    if form == "log" and min(first, last) <= 0:
        raise ValueError("needs ends above 0")
    if first == last:
        raise ValueError("needs two different ends")
    count = int(rest[0])
    shares = [step / (count - 1) for step in range(1, count - 1)]
    if form == "log":
        inner = [math.exp(math.log(first) * (1 - share) + math.log(last) * share) for share in shares]
    else:
        inner = [first * (1 - share) + last * share for share in shares]
        inner = [0.0 if abs(n) < 1e-12 * abs(first) else n for n in inner]
    for digits in range(3, 18):
        values = [spell(first), *(spell(shorten(n, digits)) for n in inner), spell(last)]
        if len(set(values)) == count:
            return values
    raise ValueError("has ends too close together for that count")


def _whole_numbers(first: float, last: float, step: float) -> list[str]:
    if not (first.is_integer() and last.is_integer() and step.is_integer()) or step == 0:
        raise ValueError("takes whole numbers, and a step that is not 0")
    if abs(last - first) / abs(step) >= MAX_VALUES:
        raise ValueError(f"gives more than the limit of {MAX_VALUES:,} values")
    inner = range(int(first), int(last), int(math.copysign(step, last - first)))
    return [str(n) for n in (*inner, int(last))]


def shorten(number: float, digits: int = 3) -> float:
    """Round to `digits`, unless the number is already a short one: 1024 stays 1024."""
    short = float(f"{number:.{max(6, digits)}g}")
    return short if math.isclose(short, number, rel_tol=1e-11) else float(f"{number:.{digits}g}")


def spell(number: float) -> str:
    return str(int(number)) if number.is_integer() and abs(number) < 1e15 else repr(number)
