"""Choosing the next configuration from the models."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from lzy_tui.search.auto.candidates import Candidates
from lzy_tui.search.auto.evidence import Evidence
from lzy_tui.search.auto.hazard import Hazard
from lzy_tui.search.auto.kernel import Kernel
from lzy_tui.search.auto.lore import Lore
from lzy_tui.search.auto.memory import Memory
from lzy_tui.search.auto.outlook import Outlook, Taste
from lzy_tui.search.auto.space import Codes, Space
from lzy_tui.study.scope import Point

CAREFUL, DARING = (1.1, 1.2, 11), (1.8, 0.55, 5)
"""Boldness at temperature 1, thrift, and the size of scope (as a power of two) from which copies are shunned. Where a
bad bet can be stopped early, it pays to be daring.
"""
RESTLESSNESS = 1.4
"""How fast it grows with the size of the scope. In a small one the copies of a leader are few, and worth a try."""
WARMTH = 0.2
"""Boldness grows with this power of the temperature."""
REFIT_GROWTH, REFIT_EVERY, LESSONS = 1.15, 40, 6
FAR, NEAR, REFINED = 100, 200, 150
NOTHING = -30.0
"""The worth of a free slot when there is nothing to put in it."""


@dataclass(frozen=True)
class Plan:
    outlook: Outlook
    point: Point | None
    """None if every candidate has been tried."""
    worth: float


class Planner:
    def __init__(self, space: Space, memory: Memory, candidates: Candidates, early_stop: bool) -> None:
        self._early_stop = early_stop
        self._space, self._memory, self._candidates = space, memory, candidates
        self._kernel = Kernel(space)
        self._evidence: Evidence | None = None
        self._fitted = self._owed = 0

    def plan(self, temperature: float, lore: Lore | None) -> Plan:
        """Needs a trial with a score."""
        lessons = self._lessons()
        self._evidence = Evidence(self._memory, self._space, self._evidence)
        outlook = Outlook(self._space, self._evidence, self._kernel, lore, lessons)
        boldness, thrift, small = DARING if self._early_stop and self._evidence.forecaster else CAREFUL
        restlessness = RESTLESSNESS * math.log(max(1, np.log2(self._space.sizes).sum() / small))
        rate = partial(outlook.worth_of_starting, taste=Taste(boldness * temperature**WARMTH, thrift, restlessness))
        changes = 1.65 + 0.4 * temperature**0.5
        codes = np.concatenate(
            [self._candidates.anywhere(FAR), self._candidates.around(outlook.leaders, NEAR, changes)]
        )
        worth = rate(codes)
        more = self._candidates.around(codes[np.argsort(-worth)[:6]], REFINED, 1.3)
        codes, worth = np.concatenate([codes, more]), np.concatenate([worth, rate(more)])
        for row in np.argsort(-worth):
            if (point := self._space.point(codes[row])) not in self._memory.numbers:
                return Plan(outlook, point, float(worth[row]))
        return Plan(outlook, None, NOTHING)

    def _lessons(self) -> int:
        """A fit is due each time the results have grown by a share. A large one is spread over several decisions."""
        endings = self._memory.endings
        if not self._owed and endings >= min(self._fitted * REFIT_GROWTH, self._fitted + REFIT_EVERY):
            self._owed = LESSONS * (2 if endings > 2 * self._fitted + 8 else 1)
            self._fitted = endings
            self._kernel.loosen()
        # The first decision after a restart has all the curves to read, and no time to spare.
        lessons = min(self._owed, max(1 if self._evidence else 0, 20_000 // len(self._memory.trials) ** 2))
        self._owed -= lessons
        return lessons

    def blind(self) -> Codes:
        """Before any score: anywhere, with the least likely to crash first."""
        codes = self._candidates.anywhere(FAR)
        if len(self._memory.trials) == len(self._memory.pending):
            return codes
        evidence = Evidence(self._memory, self._space, None)
        hazard = Hazard(self._space, evidence.codes, evidence.crashed)
        return codes[np.argsort(-hazard.log_survival(codes), kind="stable")]
