"""Jobs that dask-jobqueue submits to a stand-in for Slurm, in which a job waits until the test starts it."""

import stat
import subprocess

import pytest

from tests.cluster.parts import processes_of, stand_in, wait_for_reason, wait_until_released
from tests.lab import TRAIN, until

SETTINGS = """
cluster = 'slurm'
[cluster_options]
host = '127.0.0.1'
cores = 2
memory = '1GB'
queue = 'night'
walltime = '12:00:00'
job_script_prologue = ['export PYTHONPATH=$PYTHONPATH:/from/a/module']
"""


@pytest.fixture
def lab(lab):
    (lab.folder / "queue").mkdir()
    stand_in(lab, "sbatch", 'cp "$1" queue/.$$ && mv queue/.$$ queue/$$ && echo "Submitted batch job $$"')
    stand_in(lab, "squeue", 'for job; do :; done; [ ! -e "queue/$job" ] || echo "PENDING Resources"')
    stand_in(lab, "scancel", 'rm "queue/$1"')
    lab.write("scope.config.toml", SETTINGS)
    return lab


def jobs(lab):
    return sorted((lab.folder / "queue").glob("[!.]*"))


def test_jobs_follow_the_slots_and_stopping_cancels_them_all(lab):
    lab.scope("gate,a,b,c,d,e,f\n")
    engine = lab.start("-pc", "5", "--slots-per-host", "2", command=f"echo $PYTHONPATH; {TRAIN}")
    wait_for_reason(lab, "3 jobs are in the slurm queue (Resources)")
    script = jobs(lab)[0].read_text()
    assert "#SBATCH -p night" in script and "--cpus-per-task=2" in script and "PRIVATE KEY" not in script
    key = lab.paths.folder / "cluster" / "logs" / "invitation"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600

    started = jobs(lab)[-1]
    worker = subprocess.Popen(["bash", started], cwd=lab.folder, env=lab.env, stderr=subprocess.DEVNULL)
    trial, _ = lab.scoring(2)
    assert "/from/a/module" in lab.do("log", trial.short)

    lab.write("scope.config.toml", f"slots = 4\n{SETTINGS}")
    until(lambda: len(jobs(lab)) == 2)
    assert started in jobs(lab)

    lab.do("stop")
    assert engine.wait() == 0
    assert not jobs(lab) and not key.exists()
    worker.wait()
    wait_until_released(lab)


def test_a_job_that_leaves_the_queue_is_replaced_and_a_killed_hubs_jobs_are_cancelled(lab):
    lab.scope("x,1,2\n")
    engine = lab.start("-pc", "1")
    wait_for_reason(lab, "1 job is in the slurm queue")
    (first,) = jobs(lab)
    first.unlink()
    until(lambda: jobs(lab) and any((lab.paths.folder / "cluster" / "queued").glob("job-1.2")))
    engine.kill()
    engine.wait()
    processes_of(lab, "hub")[0].kill()
    wait_until_released(lab)
    lab.do("stop")
    assert not jobs(lab)


def test_it_halts_with_the_words_of_a_queue_that_refuses_every_job(lab):
    lab.scope("x,1,2\n")
    stand_in(lab, "sbatch", "echo 'sbatch: error: invalid partition specified: night' >&2; exit 1")
    assert "invalid partition specified: night" in lab.run("-pc", "2", code=1).stderr
    wait_until_released(lab)
