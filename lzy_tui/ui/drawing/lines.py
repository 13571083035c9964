"""Laying out lines. Text and its look are kept apart, so nothing that a user wrote is ever read as markup."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import itemgetter

from rich.cells import cell_len, chop_cells, set_cell_size

type Span = tuple[str, str]
"""Text, and its look for `Palette.style`."""
type Line = list[Span]


# Measuring is most of what drawing costs, and most pieces come again at the next beat.
cells = lru_cache(maxsize=4096)(cell_len)
_TEXT = itemgetter(0)


def length(line: Line) -> int:
    return sum(map(cells, map(_TEXT, line)))


def clip(line: Line, width: int) -> Line:
    """At most `width` cells, with an ellipsis where something was cut."""
    if length(line) <= width:
        return line
    kept, room = [], width - 1
    for text, look in line if width > 0 else ():
        if (size := cells(text)) > room:
            kept.append((set_cell_size(text, room) + "…", look))
            break
        kept.append((text, look))
        room -= size
    return kept


def fit(line: Line, width: int, right: bool = False) -> Line:
    """Exactly `width` cells."""
    if (room := width - length(line)) <= 0:
        return clip(line, width) if room else line
    return [(" " * room, ""), *line] if right else [*line, (" " * room, "")]


def skip(line: Line, count: int) -> Line:
    """Without its first `count` characters."""
    kept = []
    for text, look in line:
        if count < len(text):
            kept.append((text[max(0, count) :], look))
        count -= len(text)
    return kept


def spread(left: Line, right: Line, width: int, filler: Span = (" ", "")) -> Line:
    """One at each end. The left one gives way."""
    right = clip(right, width)
    left = clip(left, width - length(right) - bool(right))
    return [*left, (filler[0] * (width - length(left) - length(right)), filler[1]), *right]


def joined(parts: Iterable[Line], gap: Span = (" ", "")) -> Line:
    return [span for part in parts if part for span in (gap, *part)][1:]


def first_fit(choices: Sequence[Line], width: int) -> Line:
    """The first choice that fits, or else the last."""
    return next((line for line in choices if length(line) <= width), choices[-1])


def shaded(line: Line, look: str) -> Line:
    return [(text, f"{own} {look}") for text, own in line]


def flow(parts: Iterable[Line], width: int, gap: str = " ") -> list[Line]:
    """As many whole parts on each line as fit."""
    lines: list[Line] = []
    room = 0
    for part in parts:
        size = length(part)
        if lines and size + len(gap) <= room:
            lines[-1] += [(gap, ""), *part]
            room -= size + len(gap)
        else:
            lines.append(list(part))
            room = width - size
    return lines


def wrap(text: str, width: int, look: str = "") -> list[Line]:
    width = max(2, width)
    words = (piece for word in text.split() for piece in (chop_cells(word, width) if cells(word) > width else [word]))
    return [[("".join(word for word, _ in line), look)] for line in flow(([(word, "")] for word in words), width)]


def at_most(lines: list[Line], count: int) -> list[Line]:
    """The last line that is kept runs over, so that it is drawn with an ellipsis."""
    return [*lines[: count - 1], joined(lines[count - 1 : count + 1])] if 0 < count < len(lines) else lines[:count]


def labelled(label: Span, lines: list[Line], indent: int) -> list[Line]:
    return [[*fit([] if at else [label], indent), *line] for at, line in enumerate(lines)]


def centred(text: str, width: int, height: int, look: str = "muted") -> list[Line]:
    """What an empty panel says."""
    lines = wrap(text, min(width, 64), look)
    above: list[Line] = [[]] * ((height - len(lines)) // 2)
    return above + [[(" " * ((width - length(line)) // 2), ""), *line] for line in lines]


def frame(
    body: Sequence[Line],
    width: int,
    height: int,
    top: tuple[Line, Line],
    bottom: tuple[Line, Line] = ([], []),
    look: str = "border",
    heavy: bool = False,
) -> list[Line]:
    """A box with labels at its corners. The body has `width - 4` cells and `height - 2` lines.

    A `heavy` one has the focus, which so shows without colour too."""
    corners, rule, side = ("┏┓┗┛", "━", "┃") if heavy else ("╭╮╰╯", "─", "│")

    def edge(labels: tuple[Line, Line], ends: str) -> Line:
        right = [(" ", ""), *labels[1], (" ", "")] if labels[1] else []
        left = clip(labels[0], width - 5 - length(right))
        left = [(" ", ""), *left, (" ", "")] if left else []
        return [(ends[0], look), *spread(left, right, width - 2, (rule, look)), (ends[1], look)]

    opening, closing = (f"{side} ", look), (f" {side}", look)
    inner = [[opening, *fit(body[y] if y < len(body) else [], width - 4), closing] for y in range(height - 2)]
    return [edge(top, corners[:2]), *inner, edge(bottom, corners[2:])]


def side_by_side(blocks: Iterable[Sequence[Line]]) -> list[Line]:
    return [[*line for line in lines] for lines in zip(*blocks, strict=True)]
