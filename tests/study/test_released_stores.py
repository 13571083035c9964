"""A study that a release stored opens whole in every later one. Add a dump here for each new format; change none."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lzy_tui.study.store import FORMAT

TRAIN = "test $1$2 = 1b && exit 3; echo laozhongyi_0.1; echo laozhongyi_$1.$3$4\n# tidied\n"


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_it_is_read_whole_and_goes_on(lab, number):
    dump = (Path(__file__).with_name("stores") / f"format-{number}.sql").read_text()
    lab.paths.create()
    with closing(sqlite3.connect(lab.paths.store)) as db:
        db.executescript(dump.replace("/STUDY", str(lab.folder)))
    lab.scope("x,@int 1 4\nmode,a,b\ny,1,2,@if mode=a\n")
    lab.write("train.sh", TRAIN)
    trials = lab.collect()
    assert (len(trials), len(lab.collect("--all")), sum(t["status"] == "failed" for t in trials)) == (22, 25, 1)
    assert lab.do("best") == "mode = a\nx = 4\ny = 2\n" and "stands clear" in lab.do("summary")
    # The working directory is another here, which makes a new version.
    lab.lzy("scope.config", "-strategy", "war", "--confirm", "2", "--reuse")
    assert [trial["id"] for trial in lab.collect()] == [trial["id"] for trial in trials]
