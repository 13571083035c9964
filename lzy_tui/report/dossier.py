"""All that is known of one trial."""

import time
from datetime import datetime

from lzy_tui.report.words import score_text, time_text
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.plan import Plan
from lzy_tui.study.template import command_line
from lzy_tui.study.trial import Trial


def command_of(paths: StudyPaths, plan: Plan, trial: Trial) -> str:
    """The command that runs this trial's values today. Empty if no contender takes them."""
    contender = plan.contenders.get(trial.contender) or (None if plan.war else next(iter(plan.contenders.values())))
    try:
        return command_line(contender.command, paths.attempt(trial), trial.config, trial.repeat) if contender else ""
    except OSError:
        return ""


def facts(paths: StudyPaths, plan: Plan, trial: Trial) -> dict[str, str]:
    """By label, without those that do not apply."""
    attempt, goal = paths.attempt(trial), plan.goal
    shown, counts = goal.shown(trial), goal.score(trial) is not None
    found = {
        "id": trial.id,
        "status": trial.status.value,
        "note": trial.note,
        "score": score_text(shown, 10) + ("" if counts or shown is None else " (so far)"),
        "peak": score_text(goal.peak(trial), 10) if goal.peak(trial) not in (None, shown) else "",
        "last": score_text(trial.last, 10) if trial.last not in (None, shown) else "",
        "chosen": f"{trial.reason} ({trial.contender})",
        "started": datetime.fromtimestamp(trial.started).strftime("%Y-%m-%d %H:%M:%S"),
        "time": time_text(trial.age(time.time())),
        "exit": "" if trial.exit_code is None else str(trial.exit_code),
        "seed": str(trial.repeat),
        "version": trial.version,
        "where": f"{trial.host}, slot {trial.slot}" if trial.host else "",
        "gpu": trial.gpus,
        "command": command_of(paths, plan, trial),
        "config": str(attempt.config),
        "log": str(attempt.log),
        "files": str(attempt.files),
    }
    return {label: text for label, text in found.items() if text}


def dossier_lines(paths: StudyPaths, plan: Plan, trial: Trial, attempts: list[Trial]) -> list[str]:
    lines = [f"{label:8} {text}" for label, text in facts(paths, plan, trial).items()]
    if len(trial.curve) > 1:
        lines.append(f"{'scores':8} {' '.join(map(score_text, trial.curve.scores))}")
    for other in attempts:
        if other.number != trial.number:
            outcome = f"{other.status}, {score_text(plan.goal.shown(other))}, {other.reason}"
            lines.append(f"{'attempt':8} {other.attempt}: {outcome}: {paths.attempt(other).log}")
    return [*lines, "", *paths.attempt(trial).config_text(trial.config, trial.repeat).splitlines()]
