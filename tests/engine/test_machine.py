"""Sharing the machine: GPUs, threads, other people's work and the disk."""

import errno
import os
import sys
import types
from pathlib import Path

import pytest

from lzy_tui.engine import cooperation
from lzy_tui.engine.control import Control
from lzy_tui.running import gpus, leases
from lzy_tui.running.machine import cgroup_quotas, thread_variables, usable_cores
from lzy_tui.running.usage import Usage
from lzy_tui.study.errors import InputError
from tests.lab import TRAIN, Lab, until

TWO = {"CUDA_VISIBLE_DEVICES": "2,5"}
TELLING = f'echo "sees $CUDA_VISIBLE_DEVICES, $OMP_NUM_THREADS"; {TRAIN}'


def seen(lab, trials):
    return sorted(lab.paths.attempt(trial).log.read_text().split("sees ")[1].split(", ")[0] for trial in trials)


def test_trials_get_only_inherited_gpus_and_share_one_only_when_asked(lab):
    lab.scope("x,@int 1 6\ngate,open")
    lab.start("-pc", "4", command=TELLING, env=TWO)
    assert seen(lab, lab.scoring(2)) == ["2", "5"] and "--trials-per-gpu" in lab.do("status")
    Control(lab.paths).configure(trials_per_gpu=2)
    assert seen(lab, lab.scoring(4)) == ["2", "2", "5", "5"]
    with pytest.raises(InputError, match="GPU 0 is not among CUDA_VISIBLE_DEVICES=2,5"):
        Control(lab.paths).configure(gpus="0")


def test_a_drained_gpu_takes_no_new_trial_until_it_is_handed_back(lab):
    lab.scope("gate,a,b,c,d,e")
    lab.start(command=TELLING, env=TWO)
    lab.scoring(2)
    Control(lab.paths).drain("2", True)
    lab.write("a", "")
    lab.write("b", "")
    until(lambda: len(lab.trials("done")) == 2)
    assert seen(lab, lab.scoring(1)) == ["5"]
    Control(lab.paths).drain("2", False)
    assert seen(lab, lab.scoring(2)) == ["2", "5"]


def test_two_studies_never_lease_the_same_gpu_even_while_one_has_no_engine(lab):
    (lab.folder / "other").mkdir()
    other = Lab(lab.folder / "other")
    other.env = lab.env
    for each in (lab, other):
        each.scope("x,1,2,3\ngate,open")
    engine = lab.start("-pc", "1", command=TELLING, env=TWO)
    first = lab.scoring(1)
    engine.kill()
    second = other.start("--trials-per-gpu", "2", command=TELLING, env=TWO)
    assert seen(lab, first) == ["2"] and seen(other, other.scoring(2)) == ["5", "5"]
    other.write("open", "")
    assert second.wait() == 0


def test_with_no_gpus_asked_for_trials_see_none_and_get_their_share_of_threads(lab):
    lab.scope("x,1")
    lab.run("--gpus", "none", "-pc", "1", command=TELLING, env=TWO)
    assert f"sees , {usable_cores()}\n" in Path(lab.collect()[0]["log"]).read_text()


@pytest.fixture
def nvml(monkeypatch, tmp_path):
    """Four cards: idle, running a process, holding memory for a hidden one, and lost."""
    fake = types.SimpleNamespace(NVMLError=RuntimeError, nvmlInit=lambda: None, nvmlDeviceGetCount=lambda: 4)

    def handle(index):
        if index == 3:
            raise RuntimeError("lost")
        return index

    def unsupported(card):
        raise RuntimeError("not supported")

    fake.nvmlDeviceGetHandleByIndex, fake.nvmlDeviceGetUtilizationRates = handle, unsupported
    fake.nvmlDeviceGetMemoryInfo = lambda card: types.SimpleNamespace(used=[1, 2, 60][card], total=80)
    fake.nvmlDeviceGetComputeRunningProcesses = lambda card: ["someone"] * (card == 1)
    fake.nvmlDeviceGetUUID, fake.nvmlDeviceGetName = (lambda card: f"GPU-{card}abc"), (lambda card: "H100")
    monkeypatch.setitem(sys.modules, "pynvml", fake)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    gpus._nvml.cache_clear()
    yield
    gpus._nvml.cache_clear()


def test_by_default_only_idle_gpus_are_used(nvml, monkeypatch):
    assert leases.GpuPool("study").offer("idle").free == {"0": "GPU-0abc"}
    assert list(leases.GpuPool("study").offer("all").free) == ["0", "1", "2"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "GPU-1a,0,-1,2")
    assert leases.GpuPool("study").offer("all").free == {"GPU-1a": "GPU-1abc", "0": "GPU-0abc"}
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert leases.GpuPool("study").offer("idle") is None


def test_a_wide_trial_leases_several_devices_or_waits(nvml):
    devices = {"0": "a", "1": "b", "2": "c"}
    first = leases.lease(devices, 1, 2, "study")
    assert first.names == ["0", "1"] and leases.lease(devices, 1, 2, "study") is None
    first.release()
    assert leases.lease(devices, 1, 3, "study").names == ["0", "1", "2"]


def test_threads_follow_cores_over_slots_unless_the_user_has_set_them():
    assert thread_variables({}, cores=8, slots=4, width=1)["OMP_NUM_THREADS"] == "2"
    assert thread_variables({}, cores=8, slots=4, width=3)["MKL_NUM_THREADS"] == "6"
    assert thread_variables({}, cores=2, slots=8, width=1)["OMP_NUM_THREADS"] == "1"
    assert thread_variables({"OMP_NUM_THREADS": "7"}, cores=8, slots=4, width=1) == {}


def test_cgroup_quotas_of_both_versions_and_of_parents_count(tmp_path):
    files = {
        "own": "0::/jobs/7\n3:cpu,cpuacct:/old\n2:memory:/old\n",
        "jobs/7/cpu.max": "max 100000\n",
        "jobs/cpu.max": "250000 100000\n",
        "cpu,cpuacct/old/cpu.cfs_quota_us": "400000\n",
        "cpu,cpuacct/old/cpu.cfs_period_us": "100000\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(cgroup_quotas(tmp_path / "own", tmp_path)) == [2.5, 4]


def test_cooperation_yields_to_steady_load_ignores_bursts_and_comes_back(monkeypatch):
    machine = types.SimpleNamespace(now=1.0, busy=0.0, free=0.5, ours=0)
    clock = types.SimpleNamespace(monotonic=lambda: machine.now, process_time=lambda: 0)
    counters = types.SimpleNamespace(
        cpu_times=lambda percpu: [types.SimpleNamespace(user=machine.busy / 8, nice=0, system=0)] * 8,
        virtual_memory=lambda: types.SimpleNamespace(available=machine.free, total=1),
    )
    fakes = {"time": clock, "psutil": counters, "allowed_cpus": lambda: set(range(8)), "usable_cores": lambda: 8}
    for name, fake in fakes.items():
        monkeypatch.setattr(cooperation, name, fake)
    monkeypatch.setattr(cooperation.Meter, "measure", lambda self, keepers: {1: Usage(machine.ours, 0, 1)})
    policy, slots = cooperation.Cooperation(), [4]

    def watch(*others):
        del slots[:-1]
        for load in others:
            machine.ours = min(2 * slots[-1], 8 - load)
            machine.now += cooperation.SAMPLE_SECONDS
            machine.busy += (load + machine.ours) * cooperation.SAMPLE_SECONDS
            slots.append(policy.usable(4, slots[-1]))
        return slots[1:]

    assert watch(0, 0, 6, 0, 6, 6, 0) == [4] * 7
    assert watch(4, 4, 4, 4) == [4, 4, 2, 2] and "4.0 of 8 cores" in policy.reason
    assert watch(0, 4, 0, 0, 4) == [2] * 5
    assert watch(*[0] * 8) == [2] * 7 + [4]
    machine.free = 0.05
    assert watch(0, 0, 0)[-1] == 3 and "memory" in policy.reason


def test_a_trial_that_finds_the_disk_full_runs_again_and_is_not_blamed(lab):
    lab.scope("x,1")
    full = os.strerror(errno.ENOSPC)
    lab.run(command=f"test -e once || {{ touch once; echo laozhongyi_0.1 {full}; exit 1; }}; echo laozhongyi_{{x}}")
    assert [(trial["status"], trial["score"]) for trial in lab.collect()] == [("done", 1)]
