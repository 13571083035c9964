"""The race and its contestants, on a table that is made here."""

import itertools
import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks import contestant
from benchmarks.search.idle import with_idle
from benchmarks.search.simulator import MOMENTS, progress, simulate, speed_up
from benchmarks.search.table import Table

BENCHMARKS = Path(contestant.__file__).parent


@pytest.fixture
def tables(tmp_path):
    ends = [1 - (a - 2) ** 2 / 20 - abs(b - 3) / 11 for a, b in itertools.product(range(6), repeat=2)]
    scores = np.array([[end - 1 / epoch for epoch in range(1, 9)] for end in ends])
    scores[0] = math.nan
    meta = {"family": "curves", "minimize": False, "trainings": 64, "scope": dict.fromkeys("ab", tuple("012345"))}
    np.savez(tmp_path / "bowl.npz", scores=scores, seconds=np.linspace(1, 3, 36), meta=json.dumps(meta))
    return tmp_path


@pytest.mark.parametrize("name", ["auto", "base", "sa", "vsa", "grid", "random"])
def test_every_contestant_reaches_the_top_of_a_small_table(name, tables):
    table = Table(tables / "bowl.npz")
    curve = progress(table, simulate(table, getattr(contestant, name)(table.scope, False, 8, 0)))
    assert (curve[0], curve[-1]) == (math.log2(36), 0)


def test_idle_parameters_widen_the_scope_and_change_no_score(tables):
    table = Table(tables / "bowl.npz")
    scope = with_idle(table.scope, 5, 0)
    first, last = ({name: values[end] for name, values in scope.items()} for end in (0, -1))
    assert len(scope) == 7
    assert (table.row(first), table.row(last)) == (0, 35)


def test_twice_the_pace_is_a_speed_up_of_two():
    assert speed_up(10 - 20 * MOMENTS, 10 - 10 * MOMENTS) == pytest.approx(2, abs=0.05)


def test_the_command_runs_and_reports(tables):
    def race(*arguments):
        command = [sys.executable, BENCHMARKS / "race.py", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    for name in ("ours", "peer"):
        race("run", f"{BENCHMARKS}/contestant.py:grid", "--tables", tables, "--name", name, "--out", tables)
    assert "against the best peer: 1.00x peer" in race("report", "ours", "--results", tables, "--peers", tables)
