"""A line of a program's output, with its colours, as spans."""

import re
from functools import lru_cache
from typing import NamedTuple

from lzy_tui.report.harmless import harmless
from lzy_tui.ui.drawing.lines import Line

_SGR = re.compile(r"\x1b\[([0-9;:]*)m")
# The sixteen colours become the theme's, so that they can be read on its background.
_COLOURS = ("muted", "bad", "good", "best", "primary", "accent", "second", "text")
_ATTRIBUTES = {1: "bold", 2: "dim", 3: "italic", 4: "underline", 7: "reverse"}
_RESETS = {22: {"bold", "dim"}, 23: {"italic"}, 24: {"underline"}, 27: {"reverse"}}


class _Pen(NamedTuple):
    colour: str = ""
    ground: str = ""
    attributes: frozenset[str] = frozenset()


def coloured(output: bytes) -> Line:
    text = output.decode() if output.isascii() and output.decode().isprintable() else harmless(output).decode()
    line, pen, look, column = [], _Pen(), "", 0
    for at, piece in enumerate(_SGR.split(text)):
        if at % 2:
            pen, look = _after(pen, piece)
        elif piece:
            if "\t" in piece:
                piece = (" " * (column % 8) + piece).expandtabs()[column % 8 :]
            line.append((piece, look))
            column += len(piece)
    return line


@lru_cache(maxsize=1024)
def _after(pen: _Pen, parameters: str) -> tuple[_Pen, str]:
    codes = [int(code[:4] or 0) for code in re.split("[;:]", parameters.replace("::", ":"))]
    while codes:
        code = codes.pop(0)
        if code == 0:
            pen = _Pen()
        elif code in _ATTRIBUTES:
            pen = pen._replace(attributes=pen.attributes | {_ATTRIBUTES[code]})
        elif code in _RESETS:
            pen = pen._replace(attributes=pen.attributes - _RESETS[code])
        elif code // 10 in (3, 9):
            pen = pen._replace(colour=_colour(code, codes))
        elif code // 10 in (4, 10):
            pen = pen._replace(ground=_colour(code, codes))
    colours = f"background on {pen.ground}" if pen.ground in _COLOURS else pen.colour
    if pen.ground and pen.ground not in _COLOURS:
        colours += f" on {pen.ground}"
    return pen, " ".join([*sorted(pen.attributes), colours]).strip()


def _colour(code: int, following: list[int]) -> str:
    """Takes the numbers that belong to `code` out of `following`."""
    if code % 10 < 8:
        return _COLOURS[code % 10]
    if code not in (38, 48) or not following:
        return ""
    count = 3 if following.pop(0) == 2 else 1
    numbers = [min(255, following.pop(0)) for _ in range(min(count, len(following)))]
    if len(numbers) == 3:
        return f"#{bytes(numbers).hex()}"
    return colour_look(numbers[0]) if len(numbers) == count else ""


def colour_look(number: int) -> str:
    return _COLOURS[number % 8] if number < 16 else f"color({number})"
