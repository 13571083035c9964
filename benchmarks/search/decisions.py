"""How long `auto` takes over a decision in a large study:  python -m benchmarks.search.decisions

It is told so many finished trials with 25 scores each, and then goes on with 8 slots and early stopping.
"""

import argparse
import math
import random
import statistics
import time
from collections.abc import Callable, Mapping

from lzy_tui.search.lattice import random_point
from lzy_tui.search.strategy import Fate, Result
from lzy_tui.study.curve import Curve
from tests.search.driver import Driver, bowl, cube

DECISIONS = 200


def curve(values: Mapping[str, str]) -> list[float]:
    pace = 2 + int(values["p0"])
    return [bowl(values) - 20 * math.exp(-epoch / pace) for epoch in range(1, 26)]


def timed(function: Callable, milliseconds: list[float]) -> Callable:
    def call(*arguments: object) -> object:
        began = time.thread_time()
        answer = function(*arguments)
        milliseconds.append(1000 * (time.thread_time() - began))
        return answer

    return call


def measure(trials: int, parameters: int) -> None:
    driver, draws = Driver("auto", cube(parameters, 10), curve, budgeted=True), random.Random(0)
    for _ in range(trials):
        scores = curve(driver.values(point := random_point(driver.problem.scope, draws)))
        readings = Curve.of((step, step / 40, score) for step, score in enumerate(scores, 1))
        driver.results[point] = Result(point, Fate.DONE, scores[-1], readings, 25 / 40)
    rebuilding, asking, judging = [], [], []
    timed(driver.restart, rebuilding)()
    driver.strategy.ask = timed(driver.strategy.ask, asking)
    driver.strategy.hopeless = timed(driver.strategy.hopeless, judging)
    driver.run(DECISIONS)
    print(f"{trials} trials, {parameters} parameters: rebuilt in {rebuilding[0]:.0f} ms")
    for name, times in (("ask", asking), ("hopeless", judging)):
        print(f"  {name:9} median {statistics.median(times):5.2f} ms, longest {max(times):5.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, nargs="+", default=[2000, 20_000])
    parser.add_argument("--parameters", type=int, default=40)
    options = parser.parse_args()
    for trials in options.trials:
        measure(trials, options.parameters)


if __name__ == "__main__":
    main()
