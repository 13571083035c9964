"""Small pictures and words that mean the same in every view."""

import math
from collections.abc import Collection, Mapping, Sequence

from lzy_tui.report.words import score_text
from lzy_tui.study.trial import Status
from lzy_tui.ui.drawing.lines import Line, Span

_EIGHTHS = " ▁▂▃▄▅▆▇█"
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


def bar(share: float, width: int, look: str) -> Line:
    full = round(max(0.0, min(1.0, share)) * width)
    return [("━" * full, look), ("─" * (width - full), "border")]


def columns(values: Sequence[float], width: int, height: int, floor: float | None = None) -> list[str]:
    """A bar for each value, from the top line down. More values than `width` are thinned, keeping both ends."""
    if len(values) > width:
        values = [values[-1 - at * (len(values) - 1) // max(1, width - 1)] for at in reversed(range(width))]
    # Halved, since the difference of two finite scores may not be finite.
    low, high = (min(values, default=0) if floor is None else floor) / 2, max(values, default=0) / 2
    levels = [1 + round((value / 2 - low) / (high - low) * (8 * height - 1)) if high > low else 1 for value in values]
    return ["".join(_EIGHTHS[max(0, min(8, level - 8 * y))] for level in levels) for y in reversed(range(height))]


def sparkline(values: Sequence[float], width: int) -> str:
    return columns(values, width, 1)[0] if len(values) > 1 and width > 1 else ""
