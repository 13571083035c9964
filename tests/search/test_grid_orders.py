import itertools

import pytest

from lzy_tui.search.lattice import Lattice
from lzy_tui.search.ledger import Ledger
from tests.search.driver import Driver, cube, scope_of

NESTED = scope_of("d,1,2,@if c=y", "a,1,2,3", "b,x,y,@if a=1|3", "c,x,y,z,@if a=3", "e,0", "f,1,2,@if e=1", "g,1,2")


def test_the_lattice_numbers_each_different_configuration_once():
    every = {NESTED.resolve(point) for point in itertools.product(*(p.values for p in NESTED.parameters))}
    assert sorted(Lattice(NESTED).in_order()) == sorted(Lattice(NESTED).scattered(5)) == sorted(every)


def test_grid_goes_in_file_order():
    assert Driver("grid", cube(2, 3), lambda _: 1).run().points == list(itertools.product("012", repeat=2))


def test_random_favours_no_branch_for_its_size():
    scope = scope_of("kind,wide,narrow", "w,@int 1 1000,@if kind=wide", "seed,@int 1 10000")
    points = Driver("random", scope, lambda _: 1).run(400).points
    assert 160 < sum(point[0] == "narrow" for point in points) < 240


@pytest.mark.parametrize("name", ["grid", "random"])
def test_using_up_a_grid_takes_a_few_looks_a_trial(name, monkeypatch):
    looks = itertools.count()
    contains = Ledger.__contains__
    monkeypatch.setattr(Ledger, "__contains__", lambda self, point: next(looks) >= 0 and contains(self, point))
    assert len(Driver(name, cube(3, 14), lambda _: 1).run().launched) == 14**3
    assert next(looks) < 5 * 14**3
