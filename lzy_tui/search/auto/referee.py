"""Which running trials to stop, and which stopped ones deserve their full run after all."""

from collections.abc import Sequence

import numpy as np

from lzy_tui.search.auto.memory import Memory, Trial
from lzy_tui.search.auto.planner import Plan
from lzy_tui.study.scope import Point

SHORTFALL = 1.2
"""A trial is stopped only if its forecast falls this many spreads short of the best."""
PARDON = 0.35
"""It may run again once its forecast has come within this many spreads of the best."""
HOME_STRAIGHT = 0.9
"""A trial that has come this far runs on: little is left to save, and a full curve improves every forecast."""


class Referee:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._spared: dict[Point, tuple[int, object]] = {}

    def hopeless(self, trials: Sequence[Trial], plan: Plan) -> dict[Point, str]:
        """Each is judged once at each milestone, and again when another curve has finished."""
        outlook, forecaster = plan.outlook, plan.outlook.evidence.forecaster
        self._spared = {point: seen for point, seen in self._spared.items() if point in self._memory.pending}
        due = {
            trial: trace
            for trial in trials
            if (trace := self._memory.trace(trial)) and trace.peaks[-1] < outlook.best
            if self._spared.get(trial.result.point) != (trace.reached, outlook.evidence.precedent)
        }
        if not forecaster or not due:
            return {}
        forecast = forecaster(list(due.values()), np.array([self._memory.codes(trial) for trial in due]))
        doomed = forecast.grounded & (forecast.merits + SHORTFALL * forecast.spreads < outlook.best)
        doomed &= forecast.progress < HOME_STRAIGHT
        if doomed.any():
            worth = outlook.worth_of_finishing(forecast.merits, forecast.spreads, forecast.seconds_left)
            doomed &= worth < plan.worth
        verdicts, sign = {}, self._memory.sign
        for row, (trial, trace) in enumerate(due.items()):
            if doomed[row]:
                heading = f"{sign * forecast.merits[row]:.4g} ± {forecast.spreads[row]:.2g}"
                verdicts[trial.result.point] = f"heading for {heading}; the best is {sign * outlook.best:.4g}"
            else:
                self._spared[trial.result.point] = (trace.reached, outlook.evidence.precedent)
        return verdicts

    def pardoned(self, plan: Plan) -> Point | None:
        """A stopped trial that may win after all, by the curves finished since, if it beats the plan."""
        outlook, evidence = plan.outlook, plan.outlook.evidence
        hopeful = evidence.stopped & (evidence.merits + PARDON * evidence.spreads > outlook.best)
        if not (rows := [row for row in np.flatnonzero(hopeful) if not evidence.trials[row].again]):
            return None
        worth = outlook.worth_of_finishing(evidence.merits[rows], evidence.spreads[rows], evidence.seconds[rows])
        return evidence.trials[rows[worth.argmax()]].result.point if worth.max() > plan.worth else None
