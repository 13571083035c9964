"""`auto` under results of every odd kind, in any order. Warnings are errors: numpy's would reach the screen."""

import json
import math
import random

import pytest

from lzy_tui.search.registry import make_strategy
from lzy_tui.search.strategy import Fate, Hint, Problem, Proposal, Result
from lzy_tui.study.curve import Curve
from tests.search.driver import scope_of

LINES = ["a,1,2", "b,none,1,2,4", "c,@log 1e-5 1 9", "d,x,y,z", "e,0", "f,1,2,3,@if a=2", "g,[1,2],[3,4],[5]"]
SCORES = [
    lambda draws, step: 0.0,
    lambda draws, step: 0.5,
    lambda draws, step: draws.choice([0.0, 1.0]),
    lambda draws, step: step + draws.random(),
    lambda draws, step: 1e-300 * draws.random(),
    lambda draws, step: draws.choice([-1, 1]) * 10 ** draws.uniform(-300, 308),
    lambda draws, step: draws.choice([1e12, 1 / step, 1 / step, 1 / step]),
    lambda draws, step: 1e15 + draws.randrange(3),
]


def torment(seed):
    draws = random.Random(seed)
    scope = scope_of(LINES[0], *(line for line in LINES[1:] if draws.random() < 0.7))
    score, pace = SCORES[seed % len(SCORES)], draws.choice([0, 1e-6, 1, 1e5])
    strategy = make_strategy("auto", Problem(scope, draws.random() < 0.5, seed=seed))
    for _ in range(draws.choice([0, 0, 1, 9])):
        values = {name: draws.choice(["1", "7", "x"]) for name in "abcz" if draws.random() < 0.6}
        strategy.hint(Hint(values, score(draws, 1), draws.random() < 0.5))
    running, told = {}, {}

    def tell(point, fate):
        readings = running[point] if fate is Fate.PENDING else running.pop(point)
        last = readings[-1] if readings else (0, 0, score(draws, 1) if fate is Fate.DONE else None)
        counts = fate is Fate.DONE or (fate in (Fate.CUT, Fate.KILLED) and draws.random() < 0.5)
        told[point] = fate
        strategy.tell(Result(point, fate, last[2] if counts else None, Curve.of(readings), last[1]))

    for _ in range(80):
        while len(running) < 3 and isinstance(answer := strategy.ask(), Proposal):
            assert told.get(answer.point, Fate.STOPPED) is Fate.STOPPED
            assert "nan" not in answer.reason and "inf" not in answer.reason
            running[answer.point] = []
            tell(answer.point, Fate.PENDING)
        if not running:
            break
        readings = running[point := draws.choice(list(running))]
        for _ in range(draws.randrange(4)):
            step, seconds = readings[-1][:2] if readings else (0, 0)
            readings.append((step + 1, seconds + pace * draws.randrange(3), score(draws, step + 1)))
        tell(point, draws.choices(list(Fate), [20, 4, 1, 1, 1])[0])
        for point, reason in strategy.hopeless(dict.fromkeys(running, pace * draws.randrange(20))).items():
            assert "nan" not in reason
            tell(point, Fate.STOPPED)
        if draws.random() < 0.05:
            strategy.heat(draws.choice([1e-9, 1e9]))
        assert math.isfinite(strategy.gauge().temperature) and json.dumps(strategy.state(), allow_nan=False)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(24))
def test_nothing_breaks_it(seed):
    torment(seed)
