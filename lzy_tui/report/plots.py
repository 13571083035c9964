"""Plots, as text for a terminal or as a picture file."""

import math
from dataclasses import dataclass
from pathlib import Path

from lzy_tui.study.errors import InputError
from lzy_tui.study.ledger import Ledger

_LARGEST = 1e150


@dataclass(frozen=True)
class Series:
    label: str
    points: list[tuple[float, float]]
    joined: bool = True


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    series: list[Series]


def best_so_far(ledger: Ledger) -> Chart:
    """A staircase for each contender, against the time in which trials were running."""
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
    return Chart("Best so far", unit, series)


def _drawable(chart: Chart) -> list[Series]:
    """One NaN in a line aborts the process inside plotext, and infinity raises."""

    def clamped(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
        return [(x, max(-_LARGEST, min(_LARGEST, y))) for x, y in points if math.isfinite(x) and math.isfinite(y)]

    return [Series(each.label, points, each.joined) for each in chart.series if (points := clamped(each.points))]


def as_text(chart: Chart, width: int, height: int, colour: bool) -> str:
    """Not for two threads at once: plotext has one figure."""
    import plotext

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    for series in _drawable(chart):
        signal = figure.signal(*map(list, zip(*series.points, strict=True)))
        signal.lines(series.joined)
        if len(chart.series) > 1:
            signal.label(series.label)
        figure.draw(signal)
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
