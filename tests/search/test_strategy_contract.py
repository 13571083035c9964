"""What the engine may count on, whichever strategy it runs."""

import itertools
import json
import subprocess
import sys

import pytest

from lzy_tui.search.registry import STRATEGIES, make_strategy
from lzy_tui.search.strategy import Fate, Hint, Problem, Proposal, Result
from tests.search.driver import Driver, bowl, cube, rugged, scope_of

pytestmark = pytest.mark.parametrize("name", ["auto", "base", "sa", "vsa", "grid", "random"])
QUICK = {"cooling": 0.3}
BRANCHED = scope_of(
    "nesterov,no,yes,@if momentum=0.5|0.9",
    "optimizer,sgd,adam",
    "momentum,0,0.5,0.9,@if optimizer=sgd",
    "data,/a/b",
    "unused,1,2,3,@if data=/c",
    "lr,1,2,3",
)


def test_a_grid_of_four_takes_four_launches_on_eight_slots(name):
    for seed in range(5):
        driver = Driver(name, scope_of("a,1,2", "b,x,y"), lambda v: int(v["a"]) + (v["b"] == "x"), seed=seed).run()
        assert sorted(driver.points) == list(itertools.product("12", "xy"))


def test_fixed_values_make_one_trial(name):
    assert Driver(name, scope_of("a,1", "b,x"), lambda _: 1).run().points == [("1", "x")]


@pytest.mark.parametrize("minimize", [False, True])
@pytest.mark.parametrize("slots", [1, 8])
def test_it_finds_the_best_in_either_direction(name, minimize, slots):
    sign = -1 if minimize else 1
    driver = Driver(name, cube(2, 5), lambda v: sign * (bowl(v) - 93.5), minimize=minimize, slots=slots, **QUICK).run()
    assert driver.best.point == ("1", "2")


def test_a_second_start_runs_nothing_again(name):
    driver = Driver(name, cube(4, 5), rugged, **QUICK).run()
    launched, end = len(driver.launched), driver.end
    for _ in range(2):
        assert len(driver.restart().run().launched) == launched
        assert driver.end == end


def test_the_same_seed_makes_the_same_search(name):
    def points(seed):
        return Driver(name, cube(4, 5), rugged, seed=seed).run(25).points

    assert points(3) == points(3)
    assert name == "grid" or points(3) != points(4)


def test_it_can_be_rebuilt_at_any_moment(name):
    driver = Driver(name, cube(3, 3), bowl, slots=3, **QUICK).run(each_turn=Driver.restart)
    assert driver.best.point == ("1", "2", "2")


def test_switched_off_parameters_are_not_searched(name):
    def score(values):
        return float(values["momentum"]) + (values["nesterov"] == "yes") + int(values["lr"])

    driver = Driver(name, BRANCHED, score, **QUICK).run()
    assert len(driver.launched) <= BRANCHED.size == 18
    if name in ("auto", "grid", "random"):
        assert len(driver.launched) == 18


def test_crashes_rank_below_negative_scores(name):
    driver = Driver(name, cube(2, 5), lambda v: None if v["p0"] in "04" else bowl(v) - 5, **QUICK).run()
    assert driver.best.point == ("1", "2")


@pytest.mark.parametrize("score", [None, 0.0, -1e300])
def test_it_ends_when_all_results_are_the_same(name, score):
    assert Driver(name, cube(2, 4), lambda _: score, **QUICK).run().end


def test_a_value_added_after_the_end_is_tried(name):
    driver = Driver(name, scope_of("p0,0,2,3", "p1,0,2,4"), bowl, **QUICK).run()
    driver.restart(scope=scope_of("p0,0,1,2", "p1,0,2,4")).run()
    assert driver.best.point == ("1", "2")


def test_it_resumes_under_other_names(name):
    driver = Driver(name, cube(3, 4), bowl, **QUICK).run(12)
    driver.results.clear()
    driver.restart(scope=scope_of("q,0,1", "p1,2,7")).run()
    assert driver.best.point == ("1", "2")


def test_a_huge_grid_is_never_listed(name):
    driver = Driver(name, cube(40, 10), bowl).run(20)
    assert len(set(driver.points)) == 20
    assert len(json.dumps(driver.strategy.state())) < 3000


def test_results_of_others_are_not_run_again(name):
    driver = Driver(name, cube(2, 3), bowl, **QUICK)
    for point in itertools.product("012", "01"):
        driver.tell(Result(point, Fate.DONE, bowl(driver.values(point))))
    assert {point[1] for point in driver.run().points} == {"2"}


def test_hints_do_not_count_as_tried(name):
    strategy = make_strategy(name, Problem(scope_of("a,1")))
    strategy.hint(Hint({"a": "1", "gone": "x"}, 0.5, same_program=False))
    assert isinstance(strategy.ask(), Proposal)


def test_the_late_curve_wins(name):
    curves = {"flat": [0.60, 0.61, 0.61], "late": [0.1, 0.2, 0.9]}
    for slots, seed in itertools.product((1, 2), range(3)):
        driver = Driver(name, scope_of("a,flat,late"), lambda v: curves[v["a"]], slots=slots, seed=seed).run()
        assert driver.best.point == ("late",)


def test_only_auto_loads_numpy(name):
    assert name in STRATEGIES
    code = f"""
import sys
from lzy_tui.search.registry import make_strategy, Problem
from lzy_tui.study.scope import Scope
make_strategy("{name}", Problem(Scope.of({{"a": "12"}})))
print("numpy" in sys.modules, "scipy" in sys.modules)"""
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert loaded.split() == [str(name == "auto"), "False"]
