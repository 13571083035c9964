"""What `auto` chooses to run."""

import math
import random
import statistics
from collections import Counter

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from lzy_tui.search.auto import planner
from lzy_tui.search.auto.candidates import Candidates
from lzy_tui.search.auto.kernel import Kernel, Sample
from lzy_tui.search.auto.memory import CAPACITY, Memory
from lzy_tui.search.auto.posterior import Posterior
from lzy_tui.search.auto.space import ABSENT, Axis, Space
from lzy_tui.search.lattice import USED_UP
from lzy_tui.search.strategy import Fate, Hint, Problem, Result
from tests.search.driver import Driver, bowl, cube, rugged, scope_of


def auto(scope, program, **options):
    return Driver("auto", scope, program, **options)


def expected(space, heights, *asked):
    """What an untrained model makes of these heights, by codes."""
    seen = space.features(np.array(list(heights)))
    sample = Sample(seen, np.array(list(heights.values()), float), np.zeros(len(seen)))
    return Posterior(Kernel(space), sample, seen[:0]).predict(space.features(np.array(asked)))[0]


def test_it_finds_an_inner_optimum_that_chance_would_miss():
    assert all(auto(cube(5, 7), bowl, seed=seed).run(70).best.score >= -0.1 for seed in range(3))


@pytest.mark.parametrize("size", [1e-30, 1e30])
def test_the_scale_of_scores_does_not_matter(size):
    assert auto(cube(4, 7), lambda v: size * (3 - bowl(v)), minimize=True).run(60).best.point == ("1", "2", "3", "1")


@pytest.mark.parametrize("outlier", [1e12, 1e308])
def test_huge_losses_do_not_blind_it(outlier):
    def losses(values):
        return [outlier if values["p0"] >= "5" else 1 / step - bowl(values) for step in range(1, 6)]

    assert auto(cube(4, 7), losses, minimize=True).run(70).best.score <= 0.31


def test_it_refines_a_range_of_ten_thousand_values():
    driver = auto(scope_of("n,@int 1 10000"), lambda v: -abs(int(v["n"]) - 3141), slots=2).run(50)
    assert driver.best.score > -15


def test_it_takes_thousands_of_unordered_values():
    names = ",".join("".join(chr(97 + int(digit)) for digit in str(n)) for n in range(3000))
    assert auto(scope_of(f"word,{names}", "p,@int 0 6"), lambda v: -abs(int(v["p"]) - 2)).run(30).best.score == 0


@pytest.mark.parametrize(
    ("values", "ordered"),
    [
        ("0.1,1e-3,0.01,-1", "-1 1e-3 0.01 0.1"),
        ("4,none,1,2", "1 2 4 none"),
        ("resnet101,vgg16,resnet18", "resnet18 resnet101 vgg16"),
        ("[128,128],[64,64],[32,32]", "[32,32] [64,64] [128,128]"),
    ],
)
def test_values_are_ordered_by_their_numbers(values, ordered):
    axis = Axis(scope_of(f"a,{values}")["a"])
    assert [axis.parameter.values[code] for code in axis.order] == ordered.split()


def test_a_switched_off_value_makes_no_difference_to_the_model():
    space = Space(scope_of("optimizer,sgd,adam", "momentum,0,0.5,0.9,@if optimizer=sgd"))
    features = space.features(np.array([[0, 0], [0, 2], [1, 0], [1, 2]]))
    assert (features[0] != features[1]).any() and (features[2] == features[3]).all()


def test_the_first_score_already_guides_the_next_trial():
    reasons = [proposal.reason for proposal in auto(cube(4, 7), bowl, slots=8).run(9).launched]
    assert all(reason.startswith("opening") for reason in reasons[:8]) and "expects" in reasons[8]


def test_one_slot_still_opens_with_a_spread():
    reasons = [proposal.reason for proposal in auto(cube(4, 7), bowl, slots=1).run(5).launched]
    assert [reason.startswith("opening") for reason in reasons] == [True] * 4 + [False]


def test_what_one_parameter_shows_is_tried_for_others_with_the_same_values():
    space = Space(scope_of("first,relu,tanh,gelu", "second,relu,tanh,gelu", "other,sgd,adam,lion"))
    heights = {(0, ABSENT, ABSENT): -1, (1, ABSENT, ABSENT): 2, (2, ABSENT, ABSENT): -1}
    relu, tanh, adam = expected(space, heights, (0, 0, 0), (0, 1, 0), (0, 0, 1))
    assert tanh > relu + 0.1 and adam == pytest.approx(relu, abs=1e-4)


@pytest.mark.parametrize("middle", [1, -1])
def test_whether_the_ends_are_poor_is_learnt_from_all_parameters_at_once(middle):
    space = Space(scope_of("a,@int 0 4", "b,@int 1 5", "c,@int 2 6"))
    heights = {(a, b, ABSENT): middle * (2 - abs(a - 2) - abs(b - 2)) for a in (0, 2, 4) for b in (0, 2, 4)}
    low, inside, high = expected(space, heights, (2, 2, 0), (2, 2, 2), (2, 2, 4))
    assert low == pytest.approx(high, abs=1e-4) and middle * (inside - low) > 0.3


def test_a_word_among_numbers_is_not_taken_for_their_middle():
    space = Space(scope_of("clip,none,1,2,3,4,5"))
    word, end, _, inside = Kernel(space).mean(space.features(np.arange(4)[:, None]))
    assert end < word < inside


@pytest.mark.parametrize("corner", ["0606", "6600"])
def test_it_finds_an_optimum_in_a_corner(corner):
    def slope(values):
        return -sum(abs(int(value) - int(best)) for value, best in zip(values.values(), corner, strict=True))

    assert all(auto(cube(4, 7), slope, seed=seed).run(25).best.score == 0 for seed in range(3))


def test_the_opening_leans_inward_only_on_long_lines():
    space = Space(scope_of("long,@int 0 9", "short,1,2,3", "words,a,b,c,d,e", "mixed,none,1,2,3,4"))
    long, *others = map(np.bincount, Candidates(space, np.random.default_rng(0)).spread(300).T)
    assert 0 < long[0] == long[9] < long[4] / 2
    assert all(len(set(counts)) == 1 for counts in others)


def test_trials_that_differ_only_in_what_does_nothing_are_copies():
    space = Space(scope_of("matters,a,b,c", "idle,@int 1 12"))
    codes = np.array([(matters, idle) for matters in range(3) for idle in range(10)])
    sample = Sample(space.features(codes), 1.2 * (codes[:, 0] - 1.0), np.zeros(30))
    kernel = Kernel(space)
    kernel.loosen()
    for _ in range(30):
        kernel.learn(sample)
    copies = Posterior(kernel, sample, sample.features[:0]).predict(space.features(np.array([(2, 11)])))[2]
    assert 7 < copies[0] < 11


def test_parameters_that_do_nothing_do_not_hold_it_at_the_leader(monkeypatch):
    scope = scope_of(*(f"p{n},@int 0 6" for n in range(4)), *(f"idle{n},@int {n + 1} {n + 5}" for n in range(12)))

    def program(values):
        end = rugged(dict(list(values.items())[:4]))
        return [end - 1 / epoch for epoch in range(1, 7)]

    def reruns_of_the_favourite():
        runs = (auto(scope, program, seed=seed, slots=4).run(80) for seed in range(3))
        return sum(max(Counter(point[:4] for point in run.points).values()) for run in runs)

    restless = reruns_of_the_favourite()
    monkeypatch.setattr(planner, "RESTLESSNESS", 0)
    assert restless < 0.6 * reruns_of_the_favourite()


def test_it_learns_to_avoid_a_value_that_crashes():
    def crashes(seed):
        driver = auto(cube(4, 7), lambda v: None if v["p1"] == "3" else rugged(v), seed=seed, slots=4).run(49)
        return sum(point[1] == "3" for point in driver.points)

    assert sum(map(crashes, range(3))) <= 9  # chance makes it 21


def test_among_equals_it_prefers_the_cheap():
    driver = auto(cube(5, 5), lambda v: bowl(dict(list(v.items())[:4])), seconds=lambda v: 3 ** (4 - int(v["p4"])))
    assert statistics.mean(int(point[4]) for point in driver.run(40).points[12:]) > 3


def test_heat_widens_the_search():
    def distance(factor):
        driver = auto(cube(5, 7), rugged, slots=2).run(40)
        driver.strategy.heat(factor)
        return statistics.mean(-bowl(driver.values(point)) for point in driver.run(60).points[40:])

    assert distance(100) > 2 * distance(0.01)


def test_the_gauge_shows_the_cooling_and_outlasts_a_restart():
    driver = auto(cube(4, 7), rugged).run(40)
    gauge = driver.strategy.gauge()
    assert gauge.history[0] == gauge.first > gauge.temperature > gauge.floor
    assert "→" in gauge.move and dict(gauge.current) == driver.values(driver.best.point)
    assert driver.restart().strategy.gauge().history == gauge.history


def test_without_a_budget_it_says_why_it_ends_and_goes_on_when_reheated():
    driver = auto(cube(2, 30), bowl).run()
    assert driver.end.reason.startswith("no better score in the last")
    launched = len(driver.launched)
    assert len(driver.restart(budgeted=True).run(launched + 2).launched) == launched + 2
    driver.restart(budgeted=False).strategy.heat(2)
    assert len(driver.run(launched + 5).launched) == launched + 5


def test_a_small_grid_is_used_up():
    assert auto(cube(2, 12), lambda _: 1.0).run().end.reason == USED_UP


def test_a_new_value_is_tried_at_the_best_point_first():
    driver = auto(cube(3, 5), bowl).run(30)
    best = driver.best.point
    driver.restart(scope=scope_of("p0,@int 0 4", "p1,@int 0 4", "p2,@int 0 4,9")).run(31)
    assert driver.points[-1] == (*best[:2], "9")


def test_hints_of_another_version_guide_the_first_trials():
    def early_mean(hints):
        driver, draws = auto(cube(5, 7), bowl, slots=4), random.Random(0)
        for _ in range(hints):
            values = {f"p{n}": str(draws.randrange(7)) for n in range(5)}
            driver.strategy.hint(Hint(values | {"gone": "x"}, 100 + 50 * bowl(values), same_program=False))
        return statistics.mean(bowl(driver.values(point)) for point in driver.run(16).points)

    assert early_mean(1000) > early_mean(0) / 2


def test_a_killed_trial_teaches_nothing():
    def points(score):
        driver = auto(cube(4, 7), bowl)
        driver.tell(Result(("6",) * 4, Fate.KILLED, score))
        return driver.run(20).points

    assert points(1e6) == points(-1e6)


def test_its_memory_is_bounded_and_keeps_the_best():
    scope = scope_of("n,@int 0 9999")
    memory = Memory(Problem(scope), Space(scope))
    for n in range(5000):
        memory.record(Result((str(n),), Fate.DONE, math.cos(n - 100)))
    assert len(memory.trials) <= CAPACITY and len(memory.numbers) == 5000
    assert memory.trials["100",] is memory.best


def test_it_keeps_to_one_thread():
    auto(cube(2, 2), bowl)
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas" and "numpy" in pool["filepath"]]
    assert all(pool["num_threads"] == 1 for pool in pools)
