"""The temperature of `auto`, and when it gives up."""

import zlib
from collections.abc import Mapping
from typing import Any

from lzy_tui.search.auto.memory import Memory
from lzy_tui.search.strategy import Problem
from lzy_tui.search.thermometer import heated, with_reading

FLOOR = 0.01
ROUND = 8
"""The temperature falls by the cooling ratio over this many trials."""
SMALL_GRID = 200
"""A grid of up to this size is used up, progress or none."""
STALE = 100
"""After so many trials without a new best, a cold search reheats itself."""


class Schedule:
    def __init__(self, problem: Problem, memory: Memory, state: Mapping[str, Any]) -> None:
        self._problem, self._memory = problem, memory
        self._scope = zlib.crc32(repr([(p.name, p.values, p.condition) for p in problem.scope.parameters]).encode())
        self.edited = state.get("scope", self._scope) != self._scope
        resumed = state.get("first") == problem.temperature
        self.temperature: float = heated(state["temperature"] if resumed else problem.temperature, 1, FLOOR)
        self.history: tuple[float, ...] = tuple(state.get("history", ())) or with_reading((), self.temperature)
        self._renewed: int | None = None if self.edited else state.get("renewed", 0)
        """How many trials there were at the user's last edit or reheat. None: as many as at the next decision."""

    def state(self) -> dict[str, Any]:
        return {
            "scope": self._scope,
            "first": self._problem.temperature,
            "temperature": self.temperature,
            "history": list(self.history),
            "renewed": self._renewed,
        }

    def heat(self, factor: float) -> None:
        self._set(factor)
        if factor > 1:
            self._renewed = None

    def _set(self, factor: float) -> None:
        self.temperature = heated(self.temperature, factor, FLOOR)
        self.history = with_reading(self.history, self.temperature)

    def cool(self) -> None:
        """After each trial chosen."""
        if self.barren and self.barren % STALE == 0 and self.temperature < self._problem.temperature / 4:
            self._set(self._problem.temperature / self.temperature)
        elif len(self._memory.numbers) % ROUND == 0 and self.temperature > FLOOR:
            self._set(self._problem.cooling)

    @property
    def _best_at(self) -> int:
        return self._memory.best.number + 1 if self._memory.best else 0

    @property
    def barren(self) -> int:
        """Trials launched since the best one."""
        return len(self._memory.numbers) - self._best_at

    def exhausted(self) -> bool:
        """No progress for as long as it took to reach the best, and for longer the more parameters there are."""
        scope, count = self._problem.scope, len(self._memory.numbers)
        if self._renewed is None or self._renewed > count:
            self._renewed = count
        if self._problem.budgeted or scope.size <= SMALL_GRID:
            return False
        patience = max(STALE + 15 * len(scope.tuned), 4 * self._problem.slots)
        return self.barren >= max(patience, self._best_at) and count - self._renewed >= patience
