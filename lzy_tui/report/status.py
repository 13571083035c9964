"""How a study stands, and its best result, in a few lines."""

import time

from lzy_tui.report.view import Glance
from lzy_tui.report.words import count_text, score_text, table_text, telling_values, time_text, values_text
from lzy_tui.study.lock import HOST, Heartbeat
from lzy_tui.study.state import OVER, Phase, State
from lzy_tui.study.trial import Status


def condition(state: State, engine: Heartbeat | None) -> tuple[str, str]:
    """One word, and why. It says what the stored phase cannot: that the engine is gone, stuck or unable to write."""
    if state.phase not in OVER and not engine:
        return "interrupted", "its engine has gone; starting the study again picks up every trial"
    if engine and engine.stalled:
        silence = time_text(time.time() - engine.at)
        return "stalled", f"the engine (process {engine.pid} on {engine.host}) has been silent for {silence}"
    if engine and engine.trouble:
        return Phase.HOLDING.value, engine.trouble
    return state.phase.value, state.reason


def counts_text(state: State) -> str:
    counts = state.headline.counts
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    return count_text(sum(counts.values()), "trial") + (f" ({parts})" if parts else "")


def best_label(glance: Glance) -> str:
    """What the best score rests on, with its trial's status where that is not `done`."""
    runs, parts = glance.state.headline.runs, []
    if glance.best and glance.plan.war:
        parts.append(glance.best.contender)
    parts.append("one run" if runs == 1 else f"mean of {runs} runs")
    if glance.best and glance.best.status is not Status.DONE:
        parts.append(f"status {glance.best.status}")
    return ", ".join(parts)


def best_lines(glance: Glance) -> list[str]:
    if not (best := glance.best):
        return ["best    no result yet"]
    attempt = glance.paths.attempt(best)
    return [
        f"best    {score_text(glance.state.headline.score, 10)}  (trial {best.short}, {best_label(glance)})",
        f"values  {values_text(telling_values(glance.plan, best))}",
        f"config  {attempt.config}",
        f"log     {attempt.log}",
    ]


def status_lines(glance: Glance) -> list[str]:
    state, plan, engine, now = glance.state, glance.plan, glance.engine, time.time()
    word, why = condition(state, engine)
    elsewhere = f" on {engine.host}" if engine and engine.host not in ("", HOST) else ""
    search = f"{plan.settings.chosen_strategy}, {'minimising' if plan.goal.minimize else 'maximising'}"
    for standing in state.standings.values() if not plan.war else ():
        search += f", temperature {standing.gauge.temperature:.3g}" if standing.gauge else ""
    elapsed = time_text(state.elapsed_at(now) if engine else state.elapsed)
    return [
        f"{glance.paths.typed}: {word}{elsewhere}" + (f": {why}" if why else ""),
        f"search  {search}; {count_text(state.slots, 'slot')}; {elapsed}",
        f"trials  {counts_text(state)}",
        *best_lines(glance),
        *(f"note    {notice}" for notice in state.notices.values()),
    ]


def slot_lines(glance: Glance) -> list[str]:
    now, plan = time.time(), glance.plan
    rows = [
        [
            str(trial.slot),
            trial.short,
            trial.status.value,
            score_text(plan.goal.shown(trial)),
            time_text(trial.age(now)),
            " ".join(filter(None, (trial.host if trial.host != HOST else "", trial.gpus and f"GPU {trial.gpus}"))),
            values_text(telling_values(plan, trial)),
        ]
        for trial in sorted(glance.live, key=lambda trial: trial.slot)
    ]
    header = ["slot", "id", "status", "score", "time", "where" if any(row[5] for row in rows) else "", "values"]
    return table_text([header, *rows], right=(0, 3, 4)) if rows else []
