"""Results belong to a version of the program."""

import subprocess
import time
from pathlib import Path

import pytest

from tests.lab import until

# The gate holds a trial after its first score, by when it has read its code.
SCRIPT = """echo $1 >> runs; . ./model.sh
echo laozhongyi_{version}$MODEL.$1; while test -e hold.$1; do sleep 0.02; done
"""


def edit(lab, version):
    lab.write("next", SCRIPT.format(version=version))
    (lab.folder / "next").replace(lab.folder / "train.sh")


@pytest.fixture
def study(lab):
    lab.scope("x,1,2,3,4,5")
    lab.write("model.sh", "MODEL=0")
    edit(lab, 1)
    return lab


def run(lab, *options, command="sh train.sh {x}"):
    return lab.run("-pc", "1", *options, command=command).stdout


def runs(lab):
    return "".join((lab.folder / "runs").read_text().split())


def scores(lab, *options):
    return sorted(trial["score"] for trial in lab.collect(*options))


def track(lab):
    subprocess.run("git init -q && git add -A", shell=True, cwd=lab.folder, check=True)


def test_after_an_edit_the_leaders_run_first_and_old_scores_are_not_ranked(study):
    run(study)
    edit(study, 0)
    said = run(study)
    assert "train.sh changed" in said and runs(study) == "12345" + "54312"
    assert scores(study) == [0.1, 0.2, 0.3, 0.4, 0.5] and len(study.collect("--all")) == 10
    edit(study, 1)
    run(study)
    assert scores(study) == [10.1, 10.2, 10.3, 10.4, 10.5] and len(runs(study)) == 10


def test_reuse_merges_the_two_versions(study):
    run(study, "--max-trials", "3")
    edit(study, 2)
    run(study, "--reuse", "--max-trials", "none")
    assert runs(study) == "12345" and scores(study) == [10.1, 10.2, 10.3, 20.4, 20.5]
    assert "changed" not in run(study) and runs(study) == "12345"


def test_the_same_reuse_twice_does_not_reach_further_back(study):
    for version in (9, 2):
        edit(study, version)
        run(study, "--max-trials", "2")
    edit(study, 3)
    for _ in range(2):
        assert "--reuse --reuse" in run(study, "--reuse") and scores(study) == [20.1, 20.2]
    run(study, "--reuse", "--reuse", "--max-trials", "3")
    assert len(runs(study)) == 5 and "changed" not in study.do("status")


def test_edits_are_seen_where_every_trial_ends_in_failure_or_an_earlier_edit_went_unproved(study):
    study.write("c.yaml", "MODEL=1")
    study.write("model.sh", ". ./c.yaml")
    track(study)
    study.write("hold.1", "")
    command = "sh train.sh {x}; exit 1"
    engine = study.start("-pc", "1", "--max-trials", "1", command=command)
    study.scoring(1)
    study.write("c.yaml", "MODEL=2")
    (study.folder / "hold.1").unlink()
    engine.wait()
    study.write("c.yaml", "MODEL=3")
    run(study, command=command)
    assert scores(study) == [13.1]
    study.write("hold.2", "")
    engine = study.start("--max-trials", "3", command=None)
    study.scoring(1)
    study.write("c.yaml", "MODEL=4")
    (study.folder / "hold.2").unlink()
    engine.wait()
    assert {int(score) for score in scores(study)} == {14}


def test_the_same_command_from_another_environment_is_another_program(lab):
    lab.scope("x,1")
    for name in "12":
        (lab.folder / name).mkdir()
        lab.write(f"{name}/train", f"#!/bin/sh\necho laozhongyi_{name}")
        (lab.folder / name / "train").chmod(0o755)
        said = lab.run(command="train {x}", env={"PATH": f"{lab.folder / name}:{lab.env['PATH']}"})
    assert scores(lab) == [2] and "finds through PATH" in said.stdout


def test_clean_just_after_an_edit_still_spares_the_best(study):
    run(study, command="echo model > {dir}/model; sh train.sh {x}")
    study.scope("x,1,2,3,4,5\ny,0")
    study.do("clean", "--keep", "2")
    kept = [t["score"] for t in study.collect("--all") if (Path(t["log"]).parent / "files").exists()]
    assert kept == [10.4, 10.5]


@pytest.mark.parametrize("in_git", [True, False])
def test_a_file_that_the_script_reads_is_part_of_the_program(study, in_git):
    if in_git:
        track(study)
    run(study)
    study.write("model.sh", "MODEL=7")
    assert "model.sh changed" in run(study) and scores(study)[0] == 17.1


def test_data_notes_and_new_files_are_not_part_of_the_program(study):
    for name in ("data.csv", "notes.md", "train.json"):
        study.write(name, "1")
    track(study)
    run(study, command="sh train.sh {x} data.csv train.json")
    for name in ("data.csv", "notes.md", "train.json", "new.sh"):
        study.write(name, "2")
    edit(study, 1)
    run(study, "-rt", "5", command="sh train.sh {x} data.csv train.json")
    assert runs(study) == "12345"


@pytest.mark.parametrize("name", ["state.yaml", "generated.sh", "model.bin"])
@pytest.mark.parametrize("slots", ["1", "3"])
def test_what_trials_rewrite_is_not_part_of_the_program(study, name, slots):
    study.write(name, "")
    track(study)
    study.scope("x,@int 1 9")
    for _ in range(2):
        said = study.run("-pc", slots, command=f"sh train.sh {{x}} {name}; echo {{x}} $$ | dd of={name} 2>/dev/null")
    assert sorted(runs(study)) == list("123456789") and len(study.collect()) == 9 and "changed" not in said.stdout


@pytest.mark.parametrize("name", ["train.sh", "model.sh"])
def test_with_an_edit_made_and_put_back_while_it_runs_each_score_stays_with_its_code(study, name):
    def change(on):
        if name == "train.sh":
            edit(study, 2 if on else 1)
        else:
            study.write("model.sh", f"MODEL={int(on)}")

    def held(x):
        return until(
            lambda: [
                t for t in study.view().ledger.live.values() if t.values == (x,) and t.last and t.age(time.time()) > 0.4
            ]
        )

    for x in "23":
        study.write(f"hold.{x}", "")
    engine = study.start("-pc", "1", command="sh train.sh {x}")
    until(study.view)
    held("2")
    change(True)
    (study.folder / "hold.2").unlink()
    held("3")
    change(False)
    (study.folder / "hold.3").unlink()
    assert engine.wait() == 0
    versions = {}
    for trial in study.collect("--all"):
        versions.setdefault(trial["version"], set()).add(int(trial["score"]))
    assert scores(study) == [10.1, 10.2, 10.3, 10.4, 10.5]
    assert len(versions) >= 2 and all(len(codes) == 1 for codes in versions.values())


def test_a_trial_that_was_starting_up_during_an_edit_belongs_to_neither_version(lab):
    lab.scope("x,1")
    lab.write("train.sh", "echo laozhongyi_1")
    lab.write("new.txt", "echo laozhongyi_2")
    # The edit lands between the launch and the moment at which the script is read.
    lab.run(command="test ! -e new.txt || dd if=new.txt of=$(echo train).sh && rm -f new.txt; sh train.sh {x}")
    lab.write("train.sh", "echo laozhongyi_1")
    lab.lzy("scope.config")
    assert [trial["score"] for trial in lab.collect()] == [1]
