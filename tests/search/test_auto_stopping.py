"""Which trials `auto` stops early."""

import math
import random
import re

import pytest

from lzy_tui.search.auto.trace import Trace
from lzy_tui.search.strategy import Fate, Result
from lzy_tui.study.curve import Curve
from tests.search.driver import Driver, bowl, cube, scope_of

EPOCHS = range(1, 21)


def learning(values, epochs=EPOCHS):
    return [(1 + bowl(values) / 5) - 0.5 * math.exp(-epoch / 2) for epoch in epochs]


def auto(program, scope=None, **options):
    return Driver("auto", scope or cube(3, 6), program, slots=4, **options)


def readings(scores):
    return Curve.of((step, step, score) for step, score in enumerate(scores, 1))


def knowing(curves):
    driver = auto(None, scope_of("n,@int 0 99"))
    for n, scores in enumerate(curves):
        driver.tell(Result((str(10 * n),), Fate.DONE, scores[-1], readings(scores), len(scores)))
    return driver


def verdict(driver, scores, seconds=None):
    driver.tell(Result(("55",), Fate.PENDING, None, readings(scores), len(scores)))
    return driver.strategy.hopeless({("55",): seconds or len(scores)}).get(("55",))


def plateaus(*levels):
    return [[level - 0.1 / epoch**2 for epoch in EPOCHS] for level in levels]


@pytest.mark.parametrize("sign", [1, -1])
def test_hopeless_trials_are_stopped_and_the_best_is_not(sign):
    driver = auto(lambda v: [sign * score for score in learning(v)], minimize=sign < 0).run(50)
    assert len(driver.stops) > 15
    assert driver.best.point == ("1", "2", "3") and driver.best.point not in driver.stops


def test_a_stop_says_why():
    reason = verdict(knowing(plateaus(0.3, 0.9, 0.5, 0.7)), plateaus(0.5)[0][:5])
    heading = re.fullmatch(r"heading for (\S+) ± \S+; the best is 0.8998", reason)
    assert float(heading[1]) == pytest.approx(0.5, abs=0.05)


def test_nothing_is_stopped_when_that_is_turned_off():
    assert not auto(learning, early_stop=False).run(30).stops


def test_a_program_with_one_score_is_never_stopped():
    assert not auto(bowl, seconds=lambda v: 10 ** int(v["p0"])).run(30).stops


def test_nothing_is_stopped_before_a_curve_has_finished():
    assert not verdict(knowing([]), [0.1] * 10)


def test_a_curve_unlike_any_finished_one_runs_on():
    assert not verdict(knowing(plateaus(0.6, 0.61, 0.62, 0.6, 0.58)), [0.1] * 8)


def test_a_curve_longer_than_any_finished_one_runs_on():
    assert not verdict(knowing(plateaus(0.3, 0.9, 0.5)), [0.5] * 30)


def test_a_leader_runs_on():
    assert not verdict(knowing(plateaus(0.3, 0.9, 0.5)), [0.95, 0.6, 0.5, 0.4])


def test_late_bloomers_win_when_early_leaders_end_worst():
    def program(values):
        end = 1 + bowl(values) / 5
        return [0.3 * (1 - end) + (1.3 * end - 0.3) / (1 + math.exp(12 - epoch)) for epoch in EPOCHS]

    assert all(auto(program, seed=seed).run(50).best.point == ("1", "2", "3") for seed in range(2))


def test_a_longer_training_is_not_judged_by_shorter_ones():
    def program(values):
        epochs, level = int(values.pop("epochs")), bowl(values) / 20
        return [level + 0.1 * math.log(epoch) for epoch in range(1, epochs + 1)]

    driver = auto(program, scope_of("p0,@int 0 4", "p1,@int 0 4", "epochs,5,15,45"), seconds=lambda v: int(v["epochs"]))
    assert driver.run(40).best.point == ("1", "2", "45")


def test_noise_does_not_stop_the_good_ones():
    def program(values):
        draws = random.Random(str(values))
        return [score + draws.gauss(0, 0.02) for score in learning(values)]

    driver = auto(program).run(50)
    assert driver.stops and bowl(driver.values(driver.best.point)) >= -0.2


def test_silence_counts_only_against_a_program_that_prints_improvements():
    rising = [0.1, 0.3, 0.5]
    dense, sparse = knowing([[0.1, 0.3, 0.5, 0.7, 0.8, *[0.9] * 15], [0.1, 0.3, *[0.5] * 18]]), knowing([])
    for n, scores in enumerate(([0.1, 0.3, 0.5, 0.7, 0.8, 0.9], [0.1, 0.3, 0.5], [0.1, 0.3, 0.49], [0.1, 0.2])):
        sparse.tell(Result((str(n),), Fate.DONE, scores[-1], readings(scores), 20))
    assert not verdict(sparse, rising) and not verdict(dense, rising)
    assert sparse.strategy.hopeless({("55",): 10})
    assert not dense.strategy.hopeless({("55",): 10})


def test_the_steps_of_a_sparse_curve_are_counted_by_the_clock():
    curve = Curve.of([(1, 7, 0.1), (2, 9, 0.2), (3, 11, 0.3), (4, 19, 0.4)])
    assert Trace.of(curve, 1, 26, sparse=True).length == 10
    assert Trace.of(curve, 1, 25, sparse=False).length == 4


def test_thinned_curves_of_thousands_of_scores_are_compared_by_step():
    def thinned(level, length):
        steps = [*range(1, 201), *range(250, length + 1, 50)]
        return Curve.of((step, step / 100, level - 1 / step + step % 2 / 1000) for step in steps)

    driver = knowing([])
    for n, level in enumerate((0.2, 0.9, 0.5)):
        driver.tell(Result((str(n),), Fate.DONE, level, thinned(level, 9000), 90))
    driver.tell(Result(("55",), Fate.PENDING, None, thinned(0.4, 1000), 10))
    assert driver.strategy.hopeless({("55",): 10})


def test_a_trial_that_was_stopped_wrongly_gets_one_full_run():
    def blooming(start, end):
        return [start] * 10 + [end] * 10

    driver = auto(lambda _: blooming(0.1, 0.95), scope_of("n,0,1,2,3,4"))
    driver.tell(Result(("4",), Fate.STOPPED, None, readings([0.1] * 4), 4))
    for n, scores in enumerate([blooming(0.6, 0.6), blooming(0.5, 0.5), blooming(0.12, 0.88), blooming(0.11, 0.9)]):
        driver.tell(Result((str(n),), Fate.DONE, scores[-1], readings(scores), 20))
    assert driver.run().points == [("4",)] == [driver.best.point]


def test_a_second_start_leaves_stopped_trials_alone():
    driver = auto(learning, cube(2, 6)).run()
    launched = len(driver.launched)
    assert driver.stops and len(driver.restart().run().launched) == launched


def test_results_without_curves_or_times_mix_with_the_rest():
    driver = auto(learning)
    for p in "012345":
        driver.tell(Result((p, p, p), Fate.DONE, learning(driver.values((p, p, p)))[-1]))
    assert driver.run(40).best.point == ("1", "2", "3")
