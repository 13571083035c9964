"""The course of a study: edits, limits, failures and repeats."""

import json

import pytest

from lzy_tui.engine.control import Control
from lzy_tui.study.errors import InputError
from tests.lab import until


def by(name, trials):
    return {trial["values"][name]: trial["score"] for trial in trials}


@pytest.mark.parametrize("strategy", ["auto", "base", "sa", "vsa", "grid", "random", "war"])
def test_a_small_grid_runs_once_and_a_second_start_runs_nothing(lab, strategy):
    lab.scope("x,1,2\ny,3,4\nfixed,z")
    assert "best    0.24" in lab.run("-pc", "8", strategy=strategy).stdout
    assert "best    0.24" in lab.lzy("scope.config").stdout
    assert list(lab.starts().values()) == [1] * 4


def test_only_fixed_values_make_one_trial(lab):
    lab.scope("x,1\ny,2")
    lab.lzy("scope.config", "-c", "echo laozhongyi_{x}")
    assert [trial["score"] for trial in lab.collect()] == [1]


def test_a_huge_grid_starts_at_once_and_ends_at_the_limit(lab):
    lab.scope("".join(f"p{n},@int 1 10\n" for n in range(40)))
    said = lab.run("--max-trials", "10", "-pc", "8", command="echo {} laozhongyi_{p0}", strategy="random")
    assert len(lab.collect()) == 10 and "limit of 10 trials" in said.stdout


def test_a_spent_budget_ends_the_study_and_loses_nothing(lab):
    lab.scope("x,1\ngate,open")
    assert "budget of 1s is spent" in lab.run("--budget", "1s").stdout
    lab.write("open", "")
    lab.lzy("scope.config", "--budget", "none")
    assert [trial["status"] for trial in lab.collect()] == ["done"]


def test_a_removed_value_stays_in_the_history_and_cannot_be_the_best(lab):
    lab.scope("x,1,2\ny,0")
    lab.run()
    lab.scope("y,0\nx,0.5,1")
    assert lab.do("best") == "x = 1\ny = 0\n"
    lab.run()
    assert list(lab.starts().values()) == [1, 1, 1]
    assert by("x", lab.collect()) == {"1": 0.1, "0.5": 0.05}
    assert by("x", lab.collect("--all")) == {"1": 0.1, "2": 0.2, "0.5": 0.05}


def test_a_live_edit_applies_and_a_bad_one_keeps_the_old_scope(lab):
    lab.scope("x,1\ngate,open")
    engine = lab.start("-pc", "3")
    lab.scoring(1)
    lab.scope("x,1,2\ngate")
    until(lambda: "scope.config:2: gate has no values" in lab.output())
    assert "gate has no values" in lab.do("status") and len(lab.trials()) == 1
    lab.scope("x,1,2\ngate,open")
    lab.scoring(2)
    assert "no values" not in lab.do("status")
    lab.write("open", "")
    assert engine.wait() == 0 and list(lab.starts().values()) == [1, 1]


def test_a_live_edit_must_still_reach_the_program(lab):
    lab.scope("x,1\ny,1")
    lab.start(command="echo laozhongyi_{x}; sleep 600")
    lab.scoring(1)
    lab.scope("x,1\ny,1,2")
    until(lambda: "y is tuned, but the command has neither" in lab.output())
    lab.scope("y,1")
    until(lambda: "x is gone, and the command still has {x}" in lab.output())


def test_results_from_before_a_new_name_count_once_the_user_says_which_value_they_had(lab):
    lab.scope("x,1,2\ndata,/old")
    lab.run()
    lab.scope("x,1,2\ny,0,5\ndata,/new")
    lab.run("--assume", "y=0", "--assume", "data=/new")
    assert len(lab.ledger("start")) == 4 and [t["score"] for t in lab.collect()] == [0.1, 0.2, 0.15, 0.25]
    lab.scope("x,1,2\ny,0\ndata,/new")
    assert lab.do("best") == "data = /new\nx = 2\ny = 0\n"
    lab.scope("x,1,2\ny,0,5\ndata,/other")
    assert "data is no longer /new" in lab.run().stdout and len(lab.ledger("start")) == 8
    lab.scope("x,1,2\ny,0,5")
    lab.run("--assume", "y=7", "--seed", "3", code=2)
    lab.run("--assume", "data=/other")
    assert len(lab.ledger("start")) == 8 and "seed" not in (lab.folder / "scope.config.toml").read_text()


def test_the_direction_and_the_score_that_counts_can_change_without_running_anything(lab):
    lab.scope("x,1,2")
    command = "echo loss=0.{x}; echo loss=0.$((9 - {x})); echo loss=0.$((3 + {x})); echo >> ledger"
    assert "needs a direction" in lab.run("--score", r"loss=(\S+)", command=command, code=2).stderr
    lab.run("--score", r"loss=(\S+)", "--maximize", command=command)
    assert (lab.do("best"), by("x", lab.collect())) == ("x = 2\n", {"1": 0.4, "2": 0.5})
    assert "needs a direction" in lab.lzy("scope.config", "--score", r"acc=(\S+)", code=2).stderr
    lab.lzy("scope.config", "--take", "best")
    assert (lab.do("best"), by("x", lab.collect())) == ("x = 1\n", {"1": 0.8, "2": 0.7})
    lab.lzy("scope.config", "--minimize")
    assert by("x", lab.collect()) == {"1": 0.1, "2": 0.2} and (lab.folder / "ledger").read_text() == "\n\n"


def test_a_missing_score_ranks_below_a_negative_one(lab):
    lab.scope("x,-5\nmode,silent,ok")
    lab.run()
    assert lab.do("best") == "mode = ok\nx = -5\n"


def test_a_name_that_the_program_ignores_gets_a_hint(lab):
    lab.scope("x,1,2\nlearning_rate,1,2,3")
    said = lab.run().stdout
    assert "every value of learning_rate gave the same score" in said and "every value of x" not in said


@pytest.mark.parametrize(("command", "error"), [("sh missing.sh {}", "missing.sh"), ("./missing {}", "not found")])
@pytest.mark.parametrize("scope", ["x,1,2", "x,@int 1 30\ny,@int 1 30"])
def test_a_missing_script_halts_and_nothing_is_held_against_the_values(lab, command, error, scope):
    lab.scope(scope)
    assert error in lab.run("-pc", "2", command=command, code=1).stderr
    trials = lab.collect()
    assert len(trials) <= 13 and {t["status"] for t in trials} == {"failed" if len(trials) == 2 else "interrupted"}
    for name in ("missing.sh", "missing"):
        lab.write(name, "#!/bin/sh\necho laozhongyi_1")
    (lab.folder / "missing").chmod(0o755)
    lab.lzy("scope.config", "--max-trials", str(len(trials)))
    assert {t["status"] for t in lab.collect()} == {"done"}


def test_exit_127_is_never_cached(lab):
    lab.scope("tool,echo,./later")
    lab.run(command="{tool} laozhongyi_1")
    assert [trial["status"] for trial in lab.collect()] == ["done", "failed"]
    lab.write("later", "#!/bin/sh\necho $1")
    (lab.folder / "later").chmod(0o755)
    lab.lzy("scope.config")
    assert [trial["status"] for trial in lab.collect()] == ["done", "done"]


def test_a_spell_of_failures_is_not_blamed_on_the_values(lab):
    lab.scope("x,1")
    lab.run("-pc", "2")
    lab.scope("x,@int 1 16")
    lab.write("broken", "")
    engine = lab.start()
    until(lambda: "holding: every trial fails" in lab.output())
    assert "out of memory" in lab.do("status") and not lab.trials("failed")
    (lab.folder / "broken").unlink()
    lab.do("resume")
    assert engine.wait() == 0
    assert [trial["status"] for trial in lab.collect()] == ["done"] * 16


def test_a_hold_ends_when_the_scope_is_mended_even_after_the_settings_file_has_gone(lab):
    lab.scope("x,1\ndata,trainer.py")
    lab.run(command="test -e {data} && echo laozhongyi_{x}")
    lab.scope("x,@int 1 12\ndata,moved")
    engine = lab.start(command=None)
    until(lambda: "holding" in lab.output())
    lab.paths.settings.unlink()
    lab.scope("x,@int 1 12\ndata,scope.config")
    assert engine.wait() == 0 and len(lab.trials("done")) == 12


def test_a_trial_from_before_a_spell_does_not_vouch_for_the_program_for_ever(lab):
    lab.scope("x,@int 1 40")
    lab.write("t.sh", "test -e broken && exit 1; echo laozhongyi_$1; while test -e hold -a $1 = 1; do sleep 0.02; done")
    lab.write("hold", "")
    engine = lab.start("-pc", "1", command="sh t.sh {x}")
    lab.scoring(1)
    lab.write("broken", "")
    Control(lab.paths).configure(slots=2)
    until(lambda: "holding" in lab.output())
    for name in ("broken", "hold"):
        (lab.folder / name).unlink()
    assert engine.wait() == 0 and len(lab.trials("done")) == 40


@pytest.mark.parametrize("bad_first", [True, False])
def test_values_that_really_fail_fail_once(lab, bad_first):
    lab.scope("x,@int 1 20")
    lab.run(
        "-pc", "1", command=f"echo {{x}} >> runs; test {{x}} {'-gt 10' if bad_first else '-le 10'} && echo laozhongyi_1"
    )
    failed = [trial["values"]["x"] for trial in lab.collect() if trial["status"] == "failed"]
    runs = (lab.folder / "runs").read_text().split()
    assert len(failed) == 10 and all(runs.count(x) == 1 for x in failed) and len(lab.trials("done")) == 10


def test_retry_runs_a_trial_again_with_or_without_an_engine(lab):
    lab.scope("x,1,2,3")
    lab.run(command="echo {x} >> runs; test {x} = 1 -o -e mended && echo laozhongyi_{x}")
    lab.write("mended", "")
    assert "2 trials will run again" in lab.do("retry", "--failed")
    lab.do("retry", lab.collect()[0]["id"])
    lab.lzy("scope.config")
    assert by("x", lab.collect()) == {"1": 1, "2": 2, "3": 3}
    assert sorted((lab.folder / "runs").read_text().split()) == list("112233")


def test_an_interrupted_retry_loses_no_result_and_runs_at_the_next_start(lab):
    lab.scope("x,4\ngate,open")
    lab.write("open", "")
    lab.run()
    (lab.folder / "open").unlink()
    lab.do("retry", "best")
    lab.start(command=None)
    until(lambda: len(lab.ledger("start")) == 2)
    assert lab.do("best") == "gate = open\nx = 4\n"
    lab.do("stop")
    assert "status   done" in lab.do("cat", lab.collect()[0]["id"])
    assert [(t["status"], t["score"]) for t in lab.collect()] == [("done", 0.4)] and "best    0.4" in lab.do("status")
    lab.write("open", "")
    lab.lzy("scope.config")
    assert len(lab.ledger("start")) == 3 and [t["reason"] for t in lab.collect()] == ["retried by the user"]


def test_a_configuration_queued_by_hand_takes_the_next_slot(lab):
    lab.scope("x,@int 1 9\ngate,open")
    engine = lab.start("-pc", "1", "--max-trials", "3")
    lab.scoring(1)
    with pytest.raises(InputError, match="not in the scope"):
        Control(lab.paths).queue({"x": "10"}, "grid")
    Control(lab.paths).queue({"x": "7"}, "grid")
    lab.write("open", "")
    assert engine.wait() == 0 and lab.collect()[1]["values"]["x"] == "7"


def test_repeats_rank_by_the_mean_and_finalists_are_confirmed_on_fresh_seeds(lab):
    lab.scope("x,lucky,steady,poor")
    lab.write(
        "t.sh",
        "case $1$2 in lucky0) s=9;; lucky*) s=3.$2;; steady*) s=5.$(($2 % 2));; *) s=1;; esac\necho laozhongyi_$s",
    )
    said = lab.run("--confirm", "0", command="sh t.sh {x} {seed}").stdout
    assert lab.do("best") == "x = lucky\n" and "one run" in said
    said = lab.lzy("scope.config", "--repeats", "4").stdout
    assert lab.do("best") == "x = steady\n" and "5.05 ± 0.092 (95% interval; 4 runs" in said
    said = lab.lzy("scope.config", "--repeats", "1", "--confirm", "2").stdout
    assert lab.do("best") == "x = steady\n" and "stands clear" in said
    assert sorted(t["repeat"] for t in lab.collect() if t["values"]["x"] == "lucky") == list(range(4 + 5))


def test_three_finalists_are_confirmed_by_default_when_the_program_takes_a_seed(lab):
    lab.scope("x,1,2,3,4")
    said = lab.run(command="echo laozhongyi_$(( ({x} + 1) * ({seed} + 1) % 5 ))").stdout
    assert len(lab.collect()) == 4 + 3 * 5 and "does not stand clear" in said
    lab.lzy("scope.config")
    assert len(lab.collect()) == 19 and lab.view().ledger.held == 4


def test_when_repeats_are_raised_under_a_limit_the_leaders_get_theirs_first(lab):
    lab.scope("x,@int 1 9")
    lab.run("--confirm", "0", command="echo laozhongyi_{x}; test {seed} != 2")
    said = lab.lzy("scope.config", "--repeats", "3", "--max-trials", "13").stdout
    assert lab.do("best") == "x = 9\n" and "mean of 3 runs, status failed" in said


def test_one_lost_confirmation_does_not_cost_the_winner_its_place(lab):
    lab.scope("x,1,2,30")
    said = lab.run(command="test {x}{seed} != 303 && echo laozhongyi_{x}.{seed}").stdout
    assert lab.do("best") == "x = 30\n" and "1 of the finalists' fresh runs gave no score" in said


def test_a_laozhongyi_checkpoint_is_taken_in(lab):
    lab.scope("x,1,2,3\nurl,a=b")
    table = {"url=a=b,x=1": "0.75", "url=a=b,x=2": "0.0"}
    lab.write("ckpt.900", json.dumps({"hyperParametersToScore": {}}))
    lab.write("ckpt.1000", json.dumps({"hyperParametersToScore": table, "bestScore": 0.1}))
    lab.write("ckpt.1001", json.dumps({"hyperParametersToScore": table})[:30])
    lab.run("-cp", "ckpt")
    lab.run("-cp", "ckpt")
    lab.run("-cp", "not-there-yet")
    assert by("x", lab.collect()) == {"1": 0.75, "2": 0.2, "3": 0.3} and len(lab.ledger("start")) == 2
    assert lab.do("best") == "url = a=b\nx = 1\n" and "ckpt" not in (lab.folder / "scope.config.toml").read_text()


def test_on_finish_runs_once_with_the_result(lab):
    lab.scope("x,1,2")
    lab.run("--on-finish", 'echo $LZY_STATE $LZY_BEST_SCORE $(cat "$LZY_BEST_CONFIG") >> told')
    lab.lzy("scope.config")
    assert until(lambda: (lab.folder / "told").exists() and (lab.folder / "told").read_text()) == "ended 0.2 x = 2\n"
