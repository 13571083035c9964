"""Scores, times and values as text."""

from collections.abc import Mapping

from lzy_tui.study.plan import Plan
from lzy_tui.study.scope import Scope
from lzy_tui.study.trial import Trial


def score_text(score: float | None, digits: int = 6) -> str:
    if score is None:
        return "-"
    return f"{score:.0f}" if 10**digits <= abs(score) < 1e12 else f"{score:.{digits}g}"


def time_text(seconds: float) -> str:
    """At most six characters, up to 99 days."""
    if seconds < 9.95:
        return f"{seconds:.1f}s"
    minutes, whole = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours // 24}d{hours % 24:02}h"
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m{whole:02}s" if minutes else f"{whole}s"


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def scope_of(plan: Plan, trial: Trial) -> Scope | None:
    """The present scope that has this trial's names, if one has."""
    chooser = plan.contenders.get(trial.contender)
    scopes = (contender.scope for contender in (chooser, *plan.contenders.values()) if contender)
    return next((scope for scope in scopes if scope.axis.keys() == set(trial.names)), None)


def telling_values(plan: Plan, trial: Trial) -> dict[str, str]:
    """The values that say something: not the fixed ones, nor those that an `@if` switches off."""
    values = trial.config
    if not (scope := scope_of(plan, trial)) or not scope.tuned:
        return values
    point = [values[name] for name in scope.names]
    return {
        p.name: value
        for axis, (p, value) in enumerate(zip(scope.parameters, point, strict=True))
        if (p.tuned or value not in p.index) and scope.active(point, axis)
    }


def values_text(values: Mapping[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in values.items())


def table_text(rows: list[list[str]], right: range | tuple[int, ...] = ()) -> list[str]:
    """Rows as aligned lines. The columns in `right` hold numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    padded = (
        [cell.rjust(widths[at]) if at in right else cell.ljust(widths[at]) for at, cell in enumerate(row)]
        for row in rows
    )
    return ["  ".join(row).rstrip() for row in padded]
