"""What the remembered trials show at one moment, as arrays: scores real and forecast, times, and crashes."""

import numpy as np

from lzy_tui.search.auto.forecast import AHEAD, Examples, Forecaster
from lzy_tui.search.auto.memory import Memory
from lzy_tui.search.auto.space import Floats, Space
from lzy_tui.search.strategy import Fate

EARLIEST, LATEST = 12, 18
"""How many finished curves forecasts are drawn from, besides the best one."""
UNFINISHED = 20


class Evidence:
    def __init__(self, memory: Memory, space: Space, earlier: Evidence | None) -> None:
        self.trials = trials = sorted(memory.trials.values(), key=lambda trial: trial.number)
        self.codes = np.array([memory.codes(trial) for trial in trials], np.intp)
        self.features = space.features(self.codes)
        self.traces = [memory.trace(trial) for trial in trials]
        self.seconds = np.array([trial.seconds for trial in trials], float)
        """Of a whole run, where that is known or forecast."""
        self.merits = np.array([trial.merit for trial in trials], float)
        """NaN where there is neither a score nor a forecast."""
        self.spreads: Floats = np.zeros(len(trials))
        self.scored = ~np.isnan(self.merits)
        self.pending, self.stopped, self._cut = (
            np.array([trial.result.fate is fate for trial in trials]) for fate in (Fate.PENDING, Fate.STOPPED, Fate.CUT)
        )
        self.crashed = self._cut & ~self.scored
        self.precedent: Forecaster | None = self._precedent(space, earlier.precedent if earlier else None)
        """From finished curves alone. It stays the same object until another one finishes."""
        self.forecaster = self._foresee(self.precedent) if self.precedent else None
        self.known = ~np.isnan(self.merits)

    def _precedent(self, space: Space, earlier: Forecaster | None) -> Forecaster | None:
        full = {row: trace for row, trace in enumerate(self.traces) if trace and self.scored[row]}
        # Some programs always end in a crash or at the time limit. Only then do such curves count as whole.
        rows = [row for row in full if not self._cut[row]] or list(full)
        if not any(full[row].reached for row in rows):
            return None
        rows = sorted({*rows[:EARLIEST], *rows[-LATEST:], max(rows, key=self.merits.__getitem__)})
        traces = [full[row] for row in rows]
        if earlier and earlier.examples.traces == traces:
            return earlier
        return Forecaster(space, Examples(traces, self.codes[rows], self.merits[rows], self.spreads[rows]))

    def _foresee(self, forecaster: Forecaster) -> Forecaster:
        unfinished = self.pending | self.stopped
        partial = {row: trace for row, trace in enumerate(self.traces) if trace and unfinished[row]}
        if rows := [row for row, trace in partial.items() if trace.reached > AHEAD][-UNFINISHED:]:
            forecaster = forecaster.extended([partial[row] for row in rows], self.codes[rows])
        if rows := list(partial):
            traces = list(partial.values())
            forecast = forecaster(traces, self.codes[rows])
            self.merits[rows], self.spreads[rows] = forecast.merits, forecast.spreads
            self.seconds[rows] += forecast.seconds_left
        return forecaster
