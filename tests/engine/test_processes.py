"""What programs do to a tuner, through the installed command."""

import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.lab import PYTHON, gone, until


def outcomes(lab, name="mode"):
    return {trial["values"][name]: (trial["status"], trial["score"]) for trial in lab.collect()}


def test_each_way_to_end_has_its_status(lab):
    lab.scope("x,8\nmode,ok,crash,abort,nan,silent")
    lab.run("-pc", "5")
    assert outcomes(lab) == {
        "ok": ("done", 0.8),
        "crash": ("failed", None),
        "abort": ("failed", 0.8),
        "nan": ("diverged", None),
        "silent": ("no-score", None),
    }
    notes = {trial["values"]["mode"]: trial["note"] for trial in lab.collect()}
    assert notes["crash"] == "exit 1: RuntimeError: out of memory"
    lab.run()
    assert set(lab.starts().values()) == {1}


def test_a_score_on_stderr_or_without_a_newline_survives_an_abort(lab):
    lab.scope("x,1")
    lab.run(command=f"{PYTHON} -c \"import os; print('laozhongyi_0.8', end=''); os.abort()\" {{x}}")
    assert outcomes(lab, "x") == {"1": ("failed", 0.8)}
    best = lab.lzy("best", "scope.config")
    assert best.stdout == "x = 1\n" and "failed" in best.stderr
    lab.run(command="echo INFO {x} laozhongyi_0.61 >&2")
    assert outcomes(lab, "x") == {"1": ("done", 0.61)}


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_c_program_that_never_flushes_is_read_live(lab):
    lab.write("hang.c", '#include <stdio.h>\n#include <unistd.h>\nint main() { puts("laozhongyi_0.7"); pause(); }')
    subprocess.run(["cc", "-o", "hang", "hang.c"], cwd=lab.folder, check=True)
    lab.scope("x,1")
    engine = lab.start(command="./hang {}")
    lab.scoring(1)
    lab.lzy("scope.config", "-rt", "0.001")  # attaches, and the new limit applies to the running trial
    assert engine.wait() == 0
    assert outcomes(lab, "x") == {"1": ("timeout", 0.7)}


def test_a_near_miss_is_shown_with_the_way_to_mend_it(lab):
    lab.scope("x,1")
    said = lab.run(command="echo laozhongyi: 0.7 {x}", code=1)
    assert "“laozhongyi: 0.7 1” is not a score. Try: laozhongyi_0.7" in said.stderr
    assert outcomes(lab, "x") == {"1": ("no-score", None)}


def test_a_child_left_behind_is_gone_when_the_trial_ends(lab):
    lab.scope("x,1\nmode,daemon")
    lab.run()
    assert outcomes(lab) == {"daemon": ("done", 0.1)}
    assert [gone(pid) for pid, _, _ in lab.ledger("child")] == [True]


def test_a_kill_ends_a_grandchild_that_ignores_term_in_its_own_session(lab):
    lab.scope("x,4\nmode,stubborn")
    engine = lab.start()
    lab.do("kill", lab.scoring(1)[0].id[:5])
    assert engine.wait() == 0
    assert outcomes(lab) == {"stubborn": ("killed", 0.2)}
    assert [gone(pid) for pid, _, _ in lab.ledger("start") + lab.ledger("child")] == [True, True]


def test_a_program_has_a_sized_terminal_no_input_and_ordinary_signals(lab):
    lab.scope("x,1")
    lab.write(
        "probe.py", "import os\nprint(os.get_terminal_size(1).columns, os.get_terminal_size(2).lines)\nbreakpoint()"
    )
    command = f"cat; {PYTHON} probe.py; yes | head -1; (: </dev/tty) 2>/dev/null || echo no tty; echo laozhongyi_{{x}}"
    lab.run(command=command)
    log = Path(lab.collect()[0]["log"]).read_bytes()
    assert log.startswith(b"80 24\n") and log.endswith(b"\ny\nno tty\nlaozhongyi_1\n") and b"Broken" not in log


def test_a_trial_is_told_who_it_is_and_has_a_folder_of_its_own(lab):
    lab.scope("x,1,2\nout,{dir}/log")
    lab.run("-pc", "1", command="env > {out}; cp {} {dir}/copy; echo laozhongyi_{x}")
    for trial in lab.collect():
        files = Path(trial["log"]).with_name("files")
        seen = dict(line.split("=", 1) for line in (files / "log").read_text().splitlines() if line.startswith("LZY_"))
        expected = {"LZY_TRIAL": trial["id"], "LZY_SLOT": "1", "LZY_SEED": "0", "LZY_CONFIG": trial["config"]}
        assert seen.items() >= (expected | {"LZY_DIR": str(files)}).items()
        assert (files / "copy").read_text() == f"out = {files}/log\nx = {trial['values']['x']}\n"


def test_values_reach_the_command_as_literal_text(lab):
    values = ["$(touch hacked)", "a;b", "it's", "=1+1", "[bold]", "`touch hacked`"]
    lab.scope("v," + ",".join(values))
    lab.run(command="""printf '%s\\n' {v} "{v}" '{v}' laozhongyi_1""")
    assert [Path(t["log"]).read_text().split("\n")[:3] for t in lab.collect()] == [[value] * 3 for value in values]
    assert not (lab.folder / "hacked").exists()


def test_a_flood_keeps_the_log_under_its_limit(lab):
    lab.scope("x,1")
    lab.run("--log-limit", "1", command="echo first; yes 0123456789 | head -c 5000000; echo; echo laozhongyi_{x}")
    log = Path(lab.collect()[0]["log"]).read_bytes()
    assert len(log) <= 1_000_000 and log.startswith(b"first\n") and log.endswith(b"laozhongyi_1\n")


def test_freezing_stops_the_program_and_its_clock(lab):
    lab.scope("x,2,4\ngate,open")
    engine = lab.start("-pc", "2")
    first, second = lab.scoring(2)

    def stopped():
        return sum(psutil.Process(pid).status() == psutil.STATUS_STOPPED for pid, _, _ in lab.ledger("start"))

    lab.do("pause", first.id)
    until(lambda: [trial.id for trial in lab.trials("paused")] == [first.id] and stopped() == 1)
    seconds = lab.collect()[0]["seconds"]
    lab.do("pause", "--freeze")
    until(lambda: len(lab.trials("paused")) == stopped() == 2)
    assert "frozen" in lab.do("status") and lab.collect()[0]["seconds"] == seconds
    lab.do("kill", second.id)
    until(lambda: lab.trials("killed"))
    lab.write("open", "")
    lab.do("resume")
    assert engine.wait() == 0
    assert outcomes(lab, "x") == {"2": ("done", 0.2), "4": ("killed", 0.2)}


def test_a_pause_holds_new_trials_back_and_lets_running_ones_end(lab):
    lab.scope("x,1,2,3\ngate,open")
    engine = lab.start("-pc", "1")
    lab.scoring(1)
    lab.do("pause")
    lab.write("open", "")
    until(lambda: lab.trials("done"))
    assert "paused" in lab.do("status") and len(lab.collect()) == 1
    lab.do("resume")
    assert engine.wait() == 0 and len(lab.trials("done")) == 3


def test_fewer_slots_kill_nothing(lab):
    lab.scope("gate,a,b,c,d,e,f")
    engine = lab.start("-pc", "4")
    lab.scoring(4)
    watcher = lab.start("-pc", "2", command=None)
    until(lambda: lab.view().state.slots == 2)
    for gate, running in (("a", 3), ("b", 2), ("c", 2)):
        lab.write(gate, "")
        until(lambda gate=gate: any(trial.values == (gate,) for trial in lab.trials("done")))
        lab.scoring(running)
    assert len(lab.starts()) == 5
    for gate in "def":
        lab.write(gate, "")
    assert (engine.wait(), watcher.wait()) == (0, 0)
    assert len(lab.trials("done")) == 6


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_trial_whose_keeper_dies_runs_again_and_leaves_no_orphan(lab, number):
    lab.scope("x,1\ngate,open")
    engine = lab.start()
    psutil.Process(lab.scoring(1)[0].keeper).send_signal(number)
    until(lambda: len(lab.ledger("start")) == 2)
    assert gone(lab.ledger("start")[0][0])
    lab.write("open", "")
    assert engine.wait() == 0
    assert outcomes(lab, "x") == {"1": ("done", 0.1)}


def test_a_program_that_always_kills_its_keeper_does_not_loop_for_ever(lab):
    lab.scope("x,1,2")
    lab.run(command="test {x} = 1 || kill -9 $PPID; echo laozhongyi_{x}")
    assert outcomes(lab, "x") == {"1": ("done", 1), "2": ("failed", None)}


def test_a_later_engine_uses_the_first_one_s_environment_and_stores_no_secret(lab, tmp_path):
    for name, score in (("one", 1), ("two", 2)):
        (tmp_path / name).mkdir()
        lab.write(f"{name}/train", f"#!/bin/sh\necho laozhongyi_{score}.$1")
        (tmp_path / name / "train").chmod(0o755)
    shells = [{"PATH": f"{tmp_path / name}:{lab.env['PATH']}", "API_KEY": "hunter2"} for name in ("one", "two")]
    lab.scope("x,1")
    lab.run(command="train {x}", env=shells[0])
    lab.scope("x,1,2")
    lab.lzy(str(lab.paths.scope), env=shells[1], cwd="/")
    assert outcomes(lab, "x") == {"1": ("done", 1.1), "2": ("done", 1.2)}
    assert not any(b"hunter2" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_conda_forms_that_cannot_work_get_a_hint(lab):
    lab.scope("x,1")
    lab.write("conda", "#!/bin/sh\ntest $1 = run && exec echo laozhongyi_1; echo \"Run 'conda init' first\"; exit 1")
    (lab.folder / "conda").chmod(0o755)
    assert "conda run --no-capture-output" in lab.run(command="./conda activate e && t {}", code=1).stderr
    assert "conda run --no-capture-output" in lab.run(command="./conda run -n e t {}").stdout
