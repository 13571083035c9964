"""The strategies as contestants in the race, driven as the engine drives them, with the engine's defaults."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from lzy_tui.search.registry import make_strategy
from lzy_tui.search.strategy import Fate, Problem, Proposal, Result
from lzy_tui.study.curve import Curve, Reading
from lzy_tui.study.scope import Point, Scope

FATES = {"done": Fate.DONE, "stopped": Fate.STOPPED, "failed": Fate.CUT}


@dataclass
class Trial:
    point: Point
    began: float
    readings: list[Reading] = field(default_factory=list)


class Contestant:
    def __init__(self, name: str, scope: Mapping[str, Sequence[str]], minimize: bool, slots: int, seed: int) -> None:
        self._scope = Scope.of(scope)
        self._strategy = make_strategy(name, Problem(self._scope, minimize, slots, seed, budgeted=True))
        self._running: dict[int, Trial] = {}
        self.launched = 0

    def ask(self, trial: int, now: float) -> dict[str, str] | None:
        if not isinstance(answer := self._strategy.ask(), Proposal):
            return None
        self.launched += 1
        self._running[trial] = Trial(answer.point, now)
        self._tell(self._running[trial], Fate.PENDING, now)
        return dict(zip(self._scope.names, answer.point, strict=True))

    def report(self, trial: int, score: float, now: float) -> bool:
        running = self._running[trial]
        running.readings.append((len(running.readings) + 1, now - running.began, score))
        self._tell(running, Fate.PENDING, now)
        return bool(self._strategy.hopeless({running.point: now - running.began}))

    def finish(self, trial: int, status: str, now: float) -> None:
        self._tell(self._running.pop(trial), FATES[status], now)

    def overdue(self, now: float) -> set[int]:
        hopeless = self._strategy.hopeless({trial.point: now - trial.began for trial in self._running.values()})
        return {number for number, trial in self._running.items() if trial.point in hopeless}

    def _tell(self, trial: Trial, fate: Fate, now: float) -> None:
        score = trial.readings[-1][2] if fate is Fate.DONE else None
        self._strategy.tell(Result(trial.point, fate, score, Curve.of(trial.readings), now - trial.began))


auto = partial(Contestant, "auto")
base = partial(Contestant, "base")
sa = partial(Contestant, "sa")
vsa = partial(Contestant, "vsa")
grid = partial(Contestant, "grid")
random = partial(Contestant, "random")
