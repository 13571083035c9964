"""A curve in the form that curves are compared in: its peak so far, at fixed milestones."""

from dataclasses import dataclass

import numpy as np

from lzy_tui.search.auto.scale import LIMIT
from lzy_tui.search.auto.space import Floats
from lzy_tui.study.curve import Curve

MILESTONES: Floats = np.array(sorted({round(1.2**power) for power in range(90)}), float)


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    peaks: Floats
    """Merits, flat beyond the trial's length."""
    length: float
    """In steps, printed or not."""
    reached: int
    """The last milestone passed."""
    pace: float
    """Seconds a step."""

    @classmethod
    def of(cls, curve: Curve, sign: int, seconds: float, sparse: bool) -> Trace:
        """A `sparse` program prints only improvements, so its steps are counted by the clock."""
        steps, times, scores = np.frombuffer(curve.packed).reshape(-1, 3).T
        pace = (times[-1] - times[0]) / (steps[-1] - steps[0]) if steps[-1] > steps[0] else times[0] / max(1, steps[0])
        length = steps[-1]
        if sparse and pace > 0:
            if len(steps) > 1:
                gaps, printed = times[1:] - times[:-1], np.maximum(steps[1:] - steps[:-1], 1)
                # The shortest gaps are single steps, unless scores were read in one batch.
                pace = max(np.sort(gaps / printed)[(len(gaps) - 1) // 4], pace / 10)
                steps = np.cumsum(np.concatenate([steps[:1], np.maximum(printed, np.floor(gaps / pace + 0.3))]))
            # A score that is only just due may still come.
            length = steps[-1] + max(0, (seconds - times[-1]) / pace - 0.3) // 1
        peaks = np.maximum.accumulate(np.maximum(np.minimum(sign * scores, LIMIT), -LIMIT))
        passed = np.maximum(steps.searchsorted(MILESTONES, "right") - 1, 0)
        return cls(peaks[passed], float(length), max(0, int(MILESTONES.searchsorted(length, "right")) - 1), float(pace))


def only_improves(curve: Curve, sign: int) -> bool:
    merits = sign * np.frombuffer(curve.packed)[2::3]
    return bool((merits[1:] > merits[:-1]).all())
