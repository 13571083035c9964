"""Small pictures and words that mean the same in every view."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from lzy_tui.report.words import score_text
from lzy_tui.study.trial import Status
from lzy_tui.ui.drawing.lines import Line, Span

_STEPS = "▁▂▃▄▅▆"
"""No higher, so that it stays clear of the line above."""
_DOTS = ((0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08))
STATUS_LOOKS = {
    Status.RUNNING: "primary",
    Status.PAUSED: "second",
    Status.DONE: "good",
    Status.FAILED: "bad",
    Status.TIMEOUT: "warn",
    Status.KILLED: "warn",
    Status.STOPPED: "muted",
    Status.DIVERGED: "bad",
    Status.NO_SCORE: "bad",
    Status.INTERRUPTED: "muted",
}


def status_word(status: Status) -> Span:
    return status.value, STATUS_LOOKS[status]


def lined_up(score: float | None, like: float | None) -> str:
    """With as many decimals as suit the score `like`, so that a column of them lines up."""
    if score is None or not like or not 1e-3 <= abs(like) < 1e7 or abs(score) >= 1000 * abs(like):
        return score_text(score, 4)
    return f"{score:.{max(0, 3 - math.floor(math.log10(abs(like))) + (abs(like) >= 1))}f}"


def bytes_text(count: int) -> str:
    return f"{count / 2**30:.1f}G" if count >= 2**30 else f"{count / 2**20:.0f}M"


def settings_parts(values: Mapping[str, str], strong: Collection[str] | None = None) -> list[Line]:
    """`name=value` for each. With `strong`, the other names fade."""
    return [
        [(f"{name}=", "muted"), (value, "" if strong is None else "bold second" if name in strong else "muted")]
        for name, value in values.items()
    ]


def bar(share: float, width: int, look: str, marks: str = "━─") -> Line:
    full = round(max(0.0, min(1.0, share)) * width)
    return [(marks[0] * full, look), (marks[1] * (width - full), "border")]


def _heights(values: Sequence[float], count: int, top: int) -> list[int]:
    """From 0 to `top`, at `count` even steps from the first value to the last."""
    # Halved, since the difference of two finite scores may not be finite.
    halves = [value / 2 for value in values]
    low, high = min(halves), max(halves)
    heights = []
    for step in range(count):
        at, part = divmod(step * (len(halves) - 1), max(1, count - 1))
        here = halves[at] + (halves[at + 1] - halves[at]) * (part / (count - 1)) if part else halves[at]
        heights.append(round((here - low) / (high - low) * top) if high > low else top // 2)
    return heights


def sparkline(values: Sequence[float], width: int) -> str:
    if len(values) < 2 or width < 2:
        return ""
    return "".join(_STEPS[height] for height in _heights(values, min(width, len(values)), len(_STEPS) - 1))


def trace(values: Sequence[float], width: int, height: int) -> list[str]:
    """A line through the values, in Braille dots, from the top row down."""
    dots = [[0x2800] * width for _ in range(height)]
    heights = _heights(values, 2 * width, 4 * height - 1)
    for x, (before, here) in enumerate(pairwise(heights[:1] + heights)):
        for y in range(min(before + 1, here), max(before - 1, here) + 1):
            dots[height - 1 - y // 4][x // 2] |= _DOTS[x % 2][y % 4]
    return ["".join(map(chr, row)) for row in dots]
