"""What docs/machine.md says of GPUs, checked on a real card:  python -m pytest benchmarks/gpu.py -s

Needs one idle NVIDIA GPU, and a `python3` on the PATH that has what `examples/pytorch` imports.
`make check` uses a stand-in for the driver.
"""

import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from lzy_tui.running.gpus import visible_gpus
from tests.lab import LZY, Lab, until
from tests.ui.terminal import Terminal

EXAMPLE = Path(__file__).parent.parent / "examples" / "pytorch"
COMMAND = "python3 hold.py {gigabytes}"
HOLD = """
import os, sys, torch
held = torch.ones(int(float(sys.argv[1]) * 2**30), dtype=torch.uint8, device="cuda")
square = torch.rand(4096, 4096, device="cuda")
print(f"laozhongyi_{sys.argv[1]}", flush=True)
while not os.path.exists("go"):
    (square @ square).sum().item()
"""


def card():
    return visible_gpus()[0]


@pytest.fixture
def lab(tmp_path):
    assert [gpu.busy for gpu in visible_gpus()] == [False]
    lab = Lab(tmp_path)
    lab.write("hold.py", HOLD)
    yield lab
    lab.close()
    until(lambda: not card().busy)


def test_trials_follow_each_other_on_the_idle_card(lab):
    shutil.copytree(EXAMPLE, lab.folder, dirs_exist_ok=True)
    lab.lzy("scope.config", "--max-trials", "4", "-pc", "4")
    trials = lab.trials("done", "stopped")
    assert [trial.gpus for trial in trials] == ["0"] * 4
    gaps = [later.started - trial.updated for trial, later in pairwise(trials)]
    print("seconds between trials:", [round(gap, 3) for gap in gaps])
    assert min(gaps) > 0


def test_auto_shares_the_card_and_stopped_trials_let_go_of_it(lab):
    shutil.copytree(EXAMPLE, lab.folder, dirs_exist_ok=True)
    print(lab.lzy("scope.config", "--max-trials", "40", "--trials-per-gpu", "8").stdout[-2500:])
    assert len(lab.trials("done", "stopped")) == 40
    assert lab.trials("stopped")
    assert lab.view().state.slots == 8
    assert not card().busy


def test_a_study_waits_for_other_work(lab):
    other = subprocess.Popen(["python3", "hold.py", "1"], cwd=lab.folder, env=lab.env, stdout=subprocess.PIPE)
    other.stdout.readline()
    lab.scope("gigabytes,1,2\n")
    study = lab.start(command=COMMAND)
    until(lambda: "GPU 0 is busy" in lab.output())
    assert not lab.trials()
    lab.write("go", "")
    other.communicate()
    assert study.wait() == 0
    assert len(lab.trials("done")) == 2


def test_a_second_study_waits_for_the_lease(lab):
    lab.scope("gigabytes,1\n")
    first = lab.start(command=COMMAND)
    lab.scoring(1)
    (lab.folder / "second").mkdir()
    second = Lab(lab.folder / "second")
    second.env = lab.env
    second.scope("x,1,2\n")
    waiting = second.start("--gpus", "all", command="echo laozhongyi_{x}")
    until(lambda: "leased by another study" in second.output())
    lab.write("go", "")
    assert (first.wait(), waiting.wait()) == (0, 0)


def test_too_little_memory_fails_that_trial_alone(lab):
    lab.scope("gigabytes,1,4000\n")
    lab.write("go", "")
    lab.run(command=COMMAND)
    assert [trial.status for trial in lab.trials()] == ["done", "failed"]
    assert "out of memory" in lab.trials()[1].note


@pytest.mark.parametrize("devices", ["uuid", "none"])
def test_cuda_sees_what_was_leased(lab, devices):
    lab.scope("x,1\n")
    lab.write("count.py", "import torch; print(f'laozhongyi_{torch.cuda.device_count()}')")
    lab.run("--gpus", card().uuid if devices == "uuid" else "none", command="python3 count.py {x}")
    assert lab.trials()[0].last == (devices == "uuid")


def test_the_screen_shows_the_card_and_drains_it_and_a_kill_frees_it(lab):
    lab.scope("gigabytes,10,20\n")
    terminal = Terminal([LZY, "scope.config", "-c", COMMAND, "-strategy", "grid"], lab.folder, lab.env)
    (trial,) = lab.scoring(1)
    terminal.see(trial.short)
    terminal.press("5")
    terminal.see("in use", card().model)
    terminal.drain(4)
    print(terminal.text())
    assert card().memory_used > 10 * 2**30
    terminal.press("d")
    terminal.see("draining")
    lab.do("kill", trial.short)
    terminal.see("GPU 0 is drained")
    assert not card().busy
    terminal.press("d")
    terminal.see("in use")
    assert lab.scoring(1)[0].last == 20
    terminal.close()
