"""The charts that the screen adds to `best_so_far`: learning curves, and the score against a parameter."""

from dataclasses import replace
from itertools import islice

from lzy_tui.report.plots import BLUE, GOLD, GREY, Chart, Series, thinned
from lzy_tui.study.ledger import Arena, Entry, Ledger
from lzy_tui.study.scope import Parameter
from lzy_tui.study.trial import Goal, Status, Trial

DOTS = 600
_PAST_CURVES = 12
_LIVE_CURVES = 8
_CURVE_POINTS = 80


def curve_of(trial: Trial, label: str, colour: int | None = None) -> Series:
    points = list(zip(trial.curve.steps, trial.curve.scores, strict=True))
    return Series(label, thinned(points[:-1], _CURVE_POINTS) + points[-1:], len(points) > 1, colour)


def curves(ledger: Ledger, trials: list[Trial], title: str = "Curve") -> Chart:
    """Of these trials, over the best one's."""
    top = ledger.top()
    series = [curve_of(trial, trial.short) for trial in trials if len(trial.curve)]
    if series and top and len(top.trial.curve) > 1 and all(top.trial.number != trial.number for trial in trials):
        series.insert(0, curve_of(top.trial, "best", GREY))
    return Chart(title, "scores printed", series)


def learning_curves(ledger: Ledger) -> Chart:
    recent = (t for t in islice(reversed(ledger.attempts.values()), 500) if t.number in ledger.current and not t.live)
    series = [
        curve_of(trial, "recent", GREY) for trial in islice((t for t in recent if len(t.curve) > 1), _PAST_CURVES)
    ]
    series += [curve_of(t, "running", BLUE) for t in islice(ledger.live.values(), _LIVE_CURVES) if len(t.curve) > 1]
    if (top := ledger.top()) and len(top.trial.curve) > 1:
        series.append(curve_of(top.trial, "best", GOLD))
    return Chart("Learning curves", "scores printed", series)


def ordered_values(parameter: Parameter) -> list[str]:
    """Numbers from low to high, and anything else as the file has it."""
    return sorted(parameter.values, key=float) if parameter.numbers else list(parameter.values)


def against(arena: Arena, parameter: Parameter, goal: Goal) -> Chart:
    """The values stand evenly apart, which suits a log range and a list of words alike."""
    scope, values = arena.scope, ordered_values(parameter)
    axis, place = scope.axis[parameter.name], {value: float(at) for at, value in enumerate(values)}
    searched = [entry for entry in arena.entries.values() if scope.active(entry.point, axis)]
    scored = [(entry, entry.score) for entry in searched if entry.score is not None]
    cut = (entry for entry in searched if entry.score is None and entry.trial.status is Status.STOPPED)
    stopped = [(entry, score) for entry in cut if (score := goal.shown(entry.trial)) is not None]
    peaks = {place[entry.point[axis]]: score for entry, score in sorted(scored, key=lambda pair: pair[0].rank)}

    def dots(results: list[tuple[Entry, float]]) -> list[tuple[float, float]]:
        """Scattered a little, by a number that a trial keeps, so that equal results do not hide each other."""
        return [(place[e.point[axis]] + (e.trial.number * 0.618 % 1 - 0.5) / 2, y) for e, y in thinned(results, DOTS)]

    series = [
        Series("stopped", dots(stopped), False, GREY, "·"),
        Series("results", dots(scored), False, BLUE),
        Series("best of each value", thinned(sorted(peaks.items()), DOTS), False, GOLD, "◆"),
    ]
    ticks = {place[value]: value[:12] for value in thinned(values, 12)}
    return Chart(f"Score against {parameter.name}", parameter.name, [each for each in series if each.points], ticks)


def without_outliers(chart: Chart, goal: Goal) -> Chart:
    """One loss of a million would flatten all else, so the worst scores are drawn at the edge of the others."""
    worths = sorted(goal.sign * y for series in chart.series for _, y in series.points)
    if len(worths) < 4 or not (spread := worths[-1] - worths[len(worths) // 4]):
        return chart
    floor = worths[len(worths) // 4] - 10 * spread

    def lifted(series: Series) -> Series:
        return replace(series, points=[(x, goal.sign * max(floor, goal.sign * y)) for x, y in series.points])

    return chart if worths[0] >= floor else replace(chart, series=list(map(lifted, chart.series)))
