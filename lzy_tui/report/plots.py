"""Plots, as text for a terminal or as a picture file."""

import math
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import Path

lazy import plotext

from lzy_tui.study.errors import InputError
from lzy_tui.study.ledger import Ledger
from lzy_tui.study.trial import Status

COLOURS = (12, 10, 13, 14, 11, 9)
GREY, GOLD, BLUE = 8, 11, 12
_LARGEST = 1e150


@dataclass(frozen=True)
class Series:
    label: str
    points: list[tuple[float, float]]
    joined: bool = True
    colour: int | None = None
    """One of the terminal's sixteen. None takes the next of `COLOURS`."""
    dot: str = "•"


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    series: list[Series]
    x_ticks: dict[float, str] = field(default_factory=dict)
    """Labels in place of numbers."""


def best_so_far(ledger: Ledger, dots: int = 0) -> Chart:
    """A staircase for each contender, against the time in which trials were running; over at most `dots` results."""
    clock, until, ends = 0.0, 0.0, {}
    for trial in ledger.attempts.values():  # in the order of their start, so a gap is a time with nothing running
        clock += max(0.0, trial.started - until)
        until = max(until, trial.started + trial.seconds)
        ends[trial.number] = trial.started + trial.seconds - clock
    total = max(ends.values(), default=0.0)
    unit, seconds = ("hours", 3600) if total > 7200 else ("minutes", 60) if total > 180 else ("seconds", 1)
    whole = (entry for entry in ledger.entries() if entry.rank[0])
    ended = [(max(ends[e.trials[seed].number] for seed in ledger.plan.search_seeds), e) for e in whole]
    stairs: dict[str, list[tuple[float, float]]] = {}
    for end, entry in sorted(ended, key=lambda pair: pair[0]):
        points = stairs.setdefault(entry.trial.contender if ledger.plan.war else "best", [])
        if entry.score is not None and (not points or entry.rank[1] > ledger.goal.sign * points[-1][1]):
            points += [(end / seconds, y) for _, y in points[-1:]] + [(end / seconds, entry.score)]
    series = [Series(label, [*points, (total / seconds, points[-1][1])]) for label, points in stairs.items()]
    if dots and series:
        results = [(end / seconds, entry.score) for end, entry in thinned(ended, dots) if entry.score is not None]
        cut = thinned([trial for trial in ledger.trials() if trial.status is Status.STOPPED], dots)
        stopped = [(ends[t.number] / seconds, score) for t in cut if (score := ledger.goal.shown(t)) is not None]
        behind = [Series("stopped", stopped, False, GREY, "·"), Series("results", results, False, GREY)]
        series[:0] = [each for each in behind if each.points]
    return Chart("Best so far", unit, series)


def thinned[T](things: list[T], most: int) -> list[T]:
    return things[:: 1 + len(things) // (most + 1)]


def colours_of(chart: Chart) -> list[int]:
    following = cycle(COLOURS)
    return [next(following) if series.colour is None else series.colour for series in chart.series]


def _drawable(chart: Chart) -> list[Series]:
    """One NaN in a line aborts the process inside plotext, and infinity raises."""

    def clamped(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
        return [(x, max(-_LARGEST, min(_LARGEST, y))) for x, y in points if math.isfinite(x) and math.isfinite(y)]

    coloured = zip(chart.series, colours_of(chart), strict=True)
    return [replace(each, points=points, colour=c) for each, c in coloured if (points := clamped(each.points))]


def _ticks(numbers: list[float], most: int) -> tuple[float, float, dict[float, str]]:
    """Limits that hold the numbers and are never equal, and round numbers between them."""
    low, high = min(numbers), max(numbers)
    if high - low <= 1e-9 * abs(high) or high - low < 1e-150:
        low, high = low - max(abs(low) / 10, 1e-3), high + max(abs(high) / 10, 1e-3)
    rough = (high - low) / max(3, most)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 2.5, 5, 10, 20) if power * factor >= rough)
    places = [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    margin = (high - low) / 100  # plotext may round a point that lies on a limit to outside it
    return low - margin, high + margin, {place: f"{place:.10g}" for place in places}


def as_text(chart: Chart, width: int, height: int, colour: bool, bare: bool = False) -> str:
    """A `bare` one leaves its title and legend to the caller. Not for two threads at once: plotext has one figure."""
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.theme("simple")
    figure.plot_size(width, height)
    figure.axes(False, side=1)
    drawn = _drawable(chart)
    for series in drawn:
        marker = plotext.marker("braille" if series.joined else series.dot, plotext.pixel(foreground=series.colour))
        signal = figure.signal(*map(list, zip(*series.points, strict=True)), marker=marker)
        signal.lines(series.joined)
        if len(chart.series) > 1 and not bare:
            signal.label(series.label)
        figure.draw(signal)
    for at, (axis, most) in enumerate((("x", width // 10), ("y", height // 3))) if drawn else ():
        numbers, named = [point[at] for series in drawn for point in series.points], {} if at else chart.x_ticks
        low, high, ticks = _ticks(numbers + [place + side for place in named for side in (-0.5, 0.5)], most)
        figure.ruler(axis).lim(low, high)
        figure.ruler(axis).ticks(list(named or ticks), list((named or ticks).values()))
    if not bare:
        figure.title(chart.title)
        figure.label(chart.x_label, "x")
    return str(figure.build().string(colorless=not colour))


def save_picture(chart: Chart, path: Path) -> None:
    try:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
    except ImportError:
        fix = "pip install '.[pictures]' in a clone of lzy-tui, or pip install matplotlib"
        raise InputError(str(path), "a picture needs matplotlib", fix) from None
    with rc_context({"text.parse_math": False}):  # a contender's name may hold $
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        axes = figure.add_subplot(title=chart.title, xlabel=chart.x_label, ylabel="score")
        drawn = _drawable(chart)
        lines = [axes.plot(*zip(*series.points, strict=True), "-" if series.joined else ".")[0] for series in drawn]
        axes.legend(lines, [series.label for series in drawn])
        axes.grid(alpha=0.3)
        if path.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
            raise InputError(str(path), "its ending names no kind of picture", "-o best.png, .svg or .pdf")
        figure.savefig(path, dpi=150)
