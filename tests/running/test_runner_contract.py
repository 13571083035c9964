"""What every runner must do: the local one, and the cluster's on a real Dask worker.

To run it on a cluster of your own as well, name a settings file in LZY_TEST_CLUSTER, such as one that holds
`cluster = "slurm"` and its options. Its hosts must see pytest's temporary folder.
"""

import itertools
import os
import signal
import tempfile
import threading
import time
import tomllib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from lzy_tui.running.job import Job
from lzy_tui.running.logfile import CUT_NOTE
from lzy_tui.running.runners import check_runner, make_runner
from lzy_tui.study.attempt import Orders
from lzy_tui.study.settings import Settings
from lzy_tui.study.trial import LIVE, Status
from tests.lab import PYTHON, TRAIN, Lab, gone, until

SLOTS = 3
KINDS = ["local", "dask", *(["mine"] if "LZY_TEST_CLUSTER" in os.environ else [])]


class Driver:
    """Uses a runner as an engine does, and checks that no report follows a job's final one."""

    def __init__(self, lab, settings):
        self.lab, self.settings = lab, settings
        self.reports = defaultdict(list)
        self._numbers = itertools.count(1)
        self.runner = make_runner(lab.paths.folder, settings)

    def restart(self):
        self.runner.close(release=False)
        self.runner = make_runner(self.lab.paths.folder, self.settings)

    def tick(self):
        self.capacity = self.runner.capacity(self.settings, ())
        for number, report in self.runner.wait(0.02):
            assert all(earlier.status in LIVE for earlier in self.reports[number])
            self.reports[number].append(report)

    def until(self, condition):
        return until(lambda: self.tick() or condition())

    def job(self, command=TRAIN, values=None, **more):
        number, paths = next(self._numbers), self.lab.paths
        folder = str(paths.trials / f"trial{number}" / "1")
        values = {"job": str(number), **(values or {})}
        return Job(number, folder, str(paths.folder), f"id{number}", command, values, str(self.lab.folder), **more)

    def start(self, *arguments, **more):
        self.until(lambda: self.capacity.usable)
        self.runner.send(job := self.job(*arguments, **more))
        return job

    def report(self, job, wanted):
        return self.until(lambda: (reports := self.reports[job.number]) and wanted(reports[-1]) and reports[-1])

    def scoring(self, job):
        return self.report(job, lambda report: report.last is not None)

    def outcome(self, job):
        return self.report(job, lambda report: report.status not in LIVE)

    def pids(self, job, event="start"):
        return [pid for pid, _, key in self.lab.ledger(event) if f"job={job.number}" in key.split(",")]


@pytest.fixture(scope="module", params=KINDS)
def driver(request, tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp(request.param))
    lab.paths.create()
    given = {}
    if request.param == "dask":
        # With a folder of its own, the worker is as one that cannot see the study's.
        given = {"cluster": "local:1", "cluster_options": {"trial_dir": str(lab.folder / "far")}}
    elif request.param == "mine":
        given = tomllib.loads(Path(os.environ["LZY_TEST_CLUSTER"]).read_text())
    settings = Settings(slots=SLOTS, gpus="none", **given)
    with pytest.MonkeyPatch.context() as patch:
        for name in os.environ.keys() - lab.env.keys():
            patch.delenv(name)
        for name, value in lab.env.items():
            patch.setenv(name, value)
        patch.setattr(tempfile, "tempdir", str(lab.folder))
        check_runner(settings)
        driver = Driver(lab, settings)
        try:
            driver.until(lambda: driver.capacity.usable == SLOTS)
            yield driver
            driver.runner.close(release=True)
            until(lambda: not lab.processes())
        finally:
            lab.close()
    errors = lab.paths.folder / "errors.log"
    assert not errors.exists() or not errors.read_text()


def test_a_trial_gives_its_score_and_leaves_its_config_and_log_here(driver):
    job = driver.start(values={"x": "7"})
    outcome = driver.outcome(job)
    assert (outcome.status, outcome.last, outcome.exit_code) == (Status.DONE, 0.7, 0)
    assert outcome.host
    assert job.attempt.outcome() == outcome
    assert job.attempt.config.read_text() == f"job = {job.number}\nx = 7\n"
    assert job.attempt.log.read_bytes() == b"epoch 1 laozhongyi_0.7\n"


@pytest.mark.parametrize(
    ("mode", "status", "score"),
    [
        ("crash", Status.FAILED, None),
        ("abort", Status.FAILED, 0.1),
        ("silent", Status.NO_SCORE, None),
        ("nan", Status.DIVERGED, None),
    ],
)
def test_each_way_of_going_wrong_has_its_status(driver, mode, status, score):
    outcome = driver.outcome(driver.start(f"ulimit -c 0; {TRAIN}", {"x": "1", "mode": mode}))
    assert (outcome.status, outcome.last) == (status, score)
    assert outcome.exit_code != 127


def test_a_missing_program_or_working_directory_is_exit_127(driver):
    outcome = driver.outcome(driver.start("no-such-program {}"))
    assert (outcome.status, outcome.exit_code) == (Status.FAILED, 127)
    assert "no-such-program" in outcome.note
    driver.until(lambda: driver.capacity.usable)
    driver.runner.send(job := replace(driver.job(), directory="/no/such/folder"))
    outcome = driver.outcome(job)
    assert (outcome.status, outcome.exit_code) == (Status.FAILED, 127)
    assert "/no/such/folder" in outcome.note


def test_the_program_gets_its_values_its_own_folder_and_the_studys_environment(driver):
    command = 'echo {word} $LZY_SEED $LZY_SLOT $LZY_TRIAL $CHOSEN; cmp {} "$LZY_CONFIG" && touch {out} && ls {dir}'
    values = {"word": "it's $(date)", "out": "{dir}/model"}
    job = driver.start(command, values, repeat=4, slot=2, environment={"CHOSEN": "yes"})
    driver.outcome(job)
    assert job.attempt.log.read_text() == f"it's $(date) 4 2 {job.trial} yes\nmodel\n"
    config = dict(line.split(" = ") for line in job.attempt.config.read_text().splitlines())
    assert Path(config["out"]).exists()


def test_scores_and_the_log_arrive_while_it_runs(driver):
    job = driver.start(values={"x": "8", "gate": "live"})
    progress = driver.scoring(job)
    assert (progress.status, progress.last) == (Status.RUNNING, 0.4)
    driver.until(lambda: job.attempt.log.read_bytes() == b"epoch 0 laozhongyi_0.4\n")
    driver.lab.write("live", "")
    assert driver.outcome(job).last == 0.8


def test_a_long_log_keeps_its_head_and_its_tail(driver):
    # It waits where the log is nearly full, so that the cut comes after part of the middle has been passed on.
    lines = "for n in range({}, {}): print(n, n % 7 * 'x')"
    first, rest = (f'{PYTHON} -c "{lines.format(*span)}"' for span in [(0, 9000), (9000, 30000)])
    job = driver.start(f"{first}; until [ -e more ]; do sleep 0.05; done; {rest}", log_bytes=200_000)
    driver.until(lambda: job.attempt.log.exists() and b"\n8999 " in job.attempt.log.read_bytes())
    driver.lab.write("more", "")
    driver.outcome(job)
    whole = "".join(f"{n} {n % 7 * 'x'}\n" for n in range(30000)).encode()
    head, tail = job.attempt.log.read_bytes().split(CUT_NOTE)
    assert len(head) == 50_000 <= len(tail) <= 150_000
    assert whole.startswith(head) and whole.endswith(tail)


@pytest.mark.parametrize("status", [Status.KILLED, Status.STOPPED, Status.INTERRUPTED])
def test_an_order_ends_it_with_that_status(driver, status):
    job = driver.start(values={"x": "2", "mode": "hang"})
    driver.scoring(job)
    driver.runner.order(job.number, Orders(end=status))
    outcome = driver.outcome(job)
    assert (outcome.status, outcome.last) == (status, 0.1)
    assert gone(*driver.pids(job))


def test_an_order_straight_after_the_start_is_not_missed(driver):
    job = driver.start(values={"mode": "hang"})
    driver.runner.order(job.number, Orders(end=Status.KILLED))
    assert driver.outcome(job).status is Status.KILLED


def test_an_order_in_the_attempts_folder_works_with_no_engine(driver):
    job = driver.start(values={"mode": "hang"})
    driver.scoring(job)
    driver.restart()
    job.attempt.order(Orders(end=Status.KILLED))
    assert until(job.attempt.outcome).status is Status.KILLED


def test_a_daemon_does_not_outlive_its_trial(driver):
    job = driver.start(values={"x": "3", "mode": "daemon"})
    assert driver.outcome(job).status is Status.DONE
    assert gone(*driver.pids(job, "child"))


def test_the_time_limit_holds_and_can_be_changed(driver):
    assert driver.outcome(driver.start(values={"mode": "hang"}, limit=0.2)).status is Status.TIMEOUT
    job = driver.start(values={"x": "2", "mode": "hang"}, limit=3600)
    driver.scoring(job)
    driver.runner.order(job.number, Orders(limit=0.01))
    outcome = driver.outcome(job)
    assert (outcome.status, outcome.last) == (Status.TIMEOUT, 0.1)


def test_it_can_be_frozen_and_thawed(driver):
    job = driver.start(values={"x": "5", "gate": "thawed"})
    driver.scoring(job)
    driver.runner.order(job.number, Orders(frozen=True))
    driver.report(job, lambda report: report.status is Status.PAUSED)
    until(lambda: psutil.Process(*driver.pids(job)).status() == psutil.STATUS_STOPPED)
    driver.lab.write("thawed", "")
    driver.runner.order(job.number, Orders(frozen=False))
    assert driver.outcome(job).last == 0.5


def test_the_next_runner_adopts_what_runs_and_collects_what_has_ended(driver):
    running, ended = (driver.start(values={"x": x, "gate": f"adopt{x}"}) for x in "46")
    for job in (running, ended):
        driver.scoring(job)
    driver.restart()
    driver.lab.write("adopt6", "")
    until(ended.attempt.outcome)
    driver.reports.clear()
    unsent = driver.job()
    for job in (running, ended, unsent):
        driver.runner.send(replace(job, adopt=True, command=""))
    assert driver.outcome(ended).last == 0.6
    assert driver.outcome(unsent).status is Status.INTERRUPTED
    assert driver.scoring(running).status is Status.RUNNING
    driver.runner.order(running.number, Orders(end=Status.KILLED))
    assert driver.outcome(running).status is Status.KILLED
    assert [len(driver.pids(job)) for job in (running, ended, unsent)] == [1, 1, 0]


def test_a_killed_keeper_is_a_loss_and_leaves_no_orphan(driver):
    job = driver.start(values={"mode": "hang"})
    os.kill(driver.scoring(job).keeper, signal.SIGKILL)
    outcome = driver.outcome(job)
    assert outcome.status is Status.INTERRUPTED and outcome.keeper
    until(lambda: gone(*driver.pids(job)))


def test_every_slot_can_be_busy_at_once(driver):
    jobs = [driver.start(values={"x": str(x), "gate": "together"}) for x in range(SLOTS)]
    for job in jobs:
        driver.scoring(job)
    driver.lab.write("together", "")
    assert [driver.outcome(job).last for job in jobs] == [x / 10 for x in range(SLOTS)]


def test_no_two_trials_share_a_gpu(driver):
    without = driver.settings
    driver.settings = replace(without, gpus="2,5")
    try:
        driver.until(lambda: driver.capacity.usable == 2)
        assert "GPU" in driver.capacity.reason
        jobs = [driver.start(f"echo $CUDA_VISIBLE_DEVICES; {TRAIN}", {"gate": "leased"}) for _ in range(2)]
        assert {driver.scoring(job).gpus for job in jobs} == {"2", "5"}
        driver.lab.write("leased", "")
        for job in jobs:
            assert driver.outcome(job).gpus == job.attempt.log.read_text().split()[0]
    finally:
        driver.settings = without
        driver.until(lambda: driver.capacity.usable == SLOTS)


def test_wake_ends_a_wait_from_another_thread(driver):
    driver.tick()
    waking, began = threading.Timer(0.05, driver.runner.wake), time.monotonic()
    waking.start()
    assert driver.runner.wait(40) == []
    assert time.monotonic() - began < 30
    waking.join()
