"""The rules of `base`, `sa` and `vsa`, and their look-ahead."""

import math
import random
from collections import Counter
from dataclasses import replace

import pytest

from lzy_tui.search.course import FLOOR, Course, Position, best_value
from lzy_tui.search.ledger import NO_SCORE, Ledger
from lzy_tui.search.lookahead import Lookahead
from lzy_tui.search.sa import best_other_value
from lzy_tui.search.strategy import Fate, Problem, Result
from lzy_tui.search.vsa import softmax_value
from tests.search.driver import Driver, bowl, cube, rugged, scope_of

walks = pytest.mark.parametrize("name", ["base", "sa", "vsa"])
annealers = pytest.mark.parametrize("name", ["sa", "vsa"])


def shares(rule, merits, current, temperature):
    draws = random.Random(0)
    counts = Counter(rule(merits, current, temperature, draws) for _ in range(4000))
    return [counts[place] / 4000 for place in range(len(merits))]


def test_base_takes_the_best_and_stays_on_a_tie():
    assert shares(best_value, [1, 3, 2], 0, 1) == [0, 1, 0]
    assert shares(best_value, [3, 3, 2], 1, 1) == [0, 1, 0]


def test_sa_takes_a_gain_refuses_a_tie_and_gambles_on_a_loss():
    assert shares(best_other_value, [0.5, 0.50001, 0.1], 0, 1) == [0, 1, 0]
    assert shares(best_other_value, [0.5, 0.49995, 0.1], 0, 1) == [1, 0, 0]
    chance = math.exp(-0.2 / 0.25)
    assert shares(best_other_value, [0.5, 0.3, 0.1], 0, 0.25) == pytest.approx([1 - chance, chance, 0], abs=0.03)


def test_vsa_draws_by_softmax_without_overflow():
    expected = [1 / (1 + math.e), math.e / (1 + math.e), 0]
    assert shares(softmax_value, [93.5, 93.501, 12], 0, 0.001) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("rule", [best_value, best_other_value, softmax_value])
def test_a_missing_score_is_left_and_never_entered(rule):
    assert shares(rule, [NO_SCORE, -1e9], 0, 1e6) == [0, 1]
    assert shares(rule, [NO_SCORE, -1e9], 1, 1e6) == [0, 1]
    assert shares(rule, [NO_SCORE, NO_SCORE], 1, 1) == [0, 1]


def test_a_sweep_without_a_move_returns_to_the_best_or_ends():
    course = Course(Problem(cube(2, 2), cooling=0.5), best_value)
    merit = {("0", "0"): 1, ("0", "1"): 0, ("1", "0"): 0, ("1", "1"): 2}.__getitem__
    at = course.step(course.step(Position(("0", "0"), ("1", "1"), 1.0), merit), merit)
    assert (at.here, at.temperature, at.ended) == (("1", "1"), 0.5, False)
    assert course.step(course.step(at, merit), merit).ended


def test_a_step_scores_one_parameter_at_a_time_in_file_order():
    points = Driver("base", cube(3, 4), bowl, slots=1).run().points
    assert [point[0] for point in points[:4]] == list("0123") and len({point[1:] for point in points[:4]}) == 1
    assert {(point[0], point[2]) for point in points[4:7]} == {("1", points[0][2])}


def test_a_parameter_without_effect_does_not_keep_it_going():
    gauge = Driver("vsa", cube(12, 4), lambda _: 0.5, slots=1, cooling=0.1).run().strategy.gauge()
    assert gauge.history == (1, 0.1, 0.01, 0.001) and gauge.floor == FLOOR


@pytest.mark.parametrize("cooling", [1.0, 0.9999999])
def test_it_ends_however_slowly_it_cools(cooling):
    assert Driver("vsa", scope_of(*(f"p{i},0" for i in range(3)), "a,@int 1 30"), bowl, cooling=cooling).run().end


@walks
def test_looking_ahead_takes_the_same_steps_sooner(name, monkeypatch):
    def race():
        steps = {}

        def watch(driver):
            state = driver.strategy.state()
            steps[state["step"]] = state["here"]

        return Driver(name, cube(8, 3), rugged, seed=1, cooling=0.3).run(each_turn=watch), steps

    ahead, steps = race()
    monkeypatch.setattr(Lookahead, "likely", lambda self, at: [])
    plain, plain_steps = race()
    assert ahead.strategy.state() == plain.strategy.state()
    assert all(steps[step] == plain_steps[step] for step in steps.keys() & plain_steps.keys())
    assert set(plain.points) < set(ahead.points)
    assert plain.now / ahead.now >= 1.5
    assert ahead.busy / ahead.now / 8 >= 0.9


def foresight(slots):
    problem = Problem(cube(3, 2), slots=slots)
    ledger = Ledger(problem)

    def tell(scores):
        for point, score in scores.items():
            ledger.record(Result(tuple(point), Fate.PENDING if score is None else Fate.DONE, score))

    return Lookahead(Course(problem, best_value), ledger, slots), tell


def test_a_score_from_a_way_not_taken_guides_the_next_guess():
    lookahead, tell = foresight(slots=1)
    start = Position(tuple("000"), tuple("000"), 0, cold=True)
    tell({"000": 0.0, "100": None})
    assert lookahead.likely(start) == [tuple("010")]
    tell({"010": 0.5, "100": 1.0, "110": None})
    assert lookahead.likely(start) == [tuple("111")]


def test_slots_go_to_the_next_best_way_when_the_guesses_end_the_walk():
    lookahead, tell = foresight(slots=8)
    tell({"000": 1.0, "100": 0.0, "010": 0.0, "001": None})
    lookahead.learn(0, [tuple("000"), tuple("100")])
    lookahead.learn(1, [tuple("000"), tuple("010")])
    assert set(lookahead.likely(Position(tuple("000"), tuple("000"), 0, cold=True))) == {tuple("101"), tuple("011")}


@annealers
def test_restarts_change_no_step(name):
    def driver():
        return Driver(name, cube(4, 3), rugged, slots=1, cooling=0.5)

    whole, broken = driver().run(), driver().run(each_turn=Driver.restart)
    assert broken.points == whole.points
    assert broken.strategy.gauge() == whole.strategy.gauge()


@annealers
def test_the_temperature_outlasts_an_edit_but_not_a_new_setting(name):
    driver = Driver(name, cube(4, 4), rugged, slots=1, cooling=0.5).run(30)
    cooled = driver.strategy.gauge().temperature
    assert cooled < 1
    assert driver.restart(scope=cube(4, 5)).strategy.gauge().temperature == cooled
    assert driver.restart(temperature=3.0).strategy.gauge().temperature == 3


@annealers
def test_reheating_takes_an_ended_walk_further(name):
    driver = Driver(name, cube(5, 4), rugged, slots=1, temperature=0.002, cooling=0.2).run()
    launched = len(driver.launched)
    driver.strategy.heat(1000)
    assert len(driver.run().launched) > launched


def test_the_gauge_gives_the_last_move_as_the_user_sees_scores():
    driver = Driver("sa", scope_of("lr,a,b"), lambda v: {"a": 1, "b": 3}[v["lr"]], minimize=True, temperature=0.01)
    gauge = driver.run().strategy.gauge()
    assert (gauge.move, gauge.taken, gauge.current) == ("lr a → b (+2)", False, (("lr", "a"),))


@pytest.mark.parametrize("name", ["base", "sa", "vsa", "grid", "random"])
def test_a_stopped_point_is_run_again_for_its_full_score(name):
    driver = Driver(name, cube(1, 4), bowl).run()
    driver.tell(Result(("1",), Fate.STOPPED))
    assert driver.run().points[4:] == [("1",)]


@walks
def test_a_retry_that_scores_better_is_followed_up(name):
    driver = Driver(name, cube(2, 4), lambda v: None if v["p0"] == "1" else bowl(v), slots=1, temperature=0.001).run()
    driver.program = bowl
    driver.tell(replace(driver.results["1", "2"], fate=Fate.DONE, score=0.0))
    assert driver.run().strategy.state()["here"] == {"p0": "1", "p1": "2"}


@walks
def test_a_start_among_crashes_is_left(name):
    driver = Driver(name, cube(3, 3), lambda v: 1 if set(v.values()) == {"2"} else None, slots=1, seed=2, cooling=0.1)
    assert driver.run().best.point == ("2", "2", "2")
