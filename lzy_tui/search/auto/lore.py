"""What hints say: results of another version of the program, or of values outside the scope."""

from functools import cached_property

import numpy as np

from lzy_tui.search.auto.linear import Trend
from lzy_tui.search.auto.scale import Scale, merit_of
from lzy_tui.search.auto.space import Codes, Floats, Space
from lzy_tui.search.strategy import Hint

KEPT = 300
TRUST = 0.7


class Hints:
    """A bounded selection: the best, and a sample of the rest."""

    def __init__(self, sign: int) -> None:
        self._sign = sign
        self.groups: dict[bool, list[Hint]] = {}
        """Apart by program, as scores of two versions are never compared."""

    def add(self, hint: Hint) -> None:
        group = self.groups.setdefault(hint.same_program, [])
        group.append(hint)
        if len(group) > KEPT:
            group.sort(key=self.merit, reverse=True)
            del group[KEPT // 4 + 1 :: 2]

    def merit(self, hint: Hint) -> float:
        return merit_of(hint.score, self._sign)


class Lore:
    """It only tilts the model's starting belief, so that new results can overrule it."""

    def __init__(self, space: Space, hints: Hints) -> None:
        self._space = space
        groups = hints.groups.values()
        self._codes = np.array([space.nearest(hint.values) for group in groups for hint in group], np.intp)
        merits = [np.array([hints.merit(hint) for hint in group]) for group in groups]
        self._heights = np.concatenate([Scale(group).heights(group) for group in merits])

    def leaders(self, count: int) -> Codes:
        codes: Codes = self._codes[np.argsort(-self._heights, kind="stable")[:count]]
        return codes

    @cached_property
    def _trend(self) -> Trend:
        return Trend(self._space.features(self._codes), self._heights, self._space.damped(0.5), 0.5)

    def tilt(self, features: Floats) -> Floats:
        return TRUST * self._trend(features)
