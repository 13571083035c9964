"""What to say in a slot: why it is empty, or what sets its trial apart."""

from lzy_tui.report.status import condition
from lzy_tui.report.view import Glance
from lzy_tui.report.words import telling_values
from lzy_tui.study.state import Phase
from lzy_tui.study.trial import Trial


def slot_count(glance: Glance) -> int:
    """More than the study has, while those that were given up drain."""
    return max([1, glance.state.slots, *(trial.slot for trial in glance.live)])


def why_empty(glance: Glance, slot: int) -> str:
    state = glance.state
    word, why = condition(state, glance.engine)
    if word != Phase.RUNNING:
        return {Phase.PAUSED.value: why, Phase.FROZEN.value: why}.get(word, f"the study is {word}")
    if state.slots and slot > state.slots:
        return "given up"
    spoken_for = sum(trial.width for trial in glance.live) >= state.slots
    if spoken_for and (wide := next((trial for trial in glance.live if trial.width > 1), None)):
        return f"taken by a wide trial of {wide.contender}"
    return why or "waiting for the next trial"


def set_apart(glance: Glance, trial: Trial) -> tuple[dict[str, str], set[str]]:
    """The trial's values, and the names in which it differs from the best, or else from the others that run.

    Those names come first."""
    values, best = telling_values(glance.plan, trial), glance.best
    others = [best] if best and best.names == trial.names and best.values != trial.values else glance.live[:8]
    configs = [other.config for other in others]
    differing = {name for name, value in values.items() if any(config.get(name) != value for config in configs)}
    return dict(sorted(values.items(), key=lambda pair: pair[0] not in differing)), differing or set(values)
