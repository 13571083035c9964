"""A cluster's study through the command, while its engine, its workers and its hub are killed."""

import signal

import psutil

from lzy_tui.running.cluster.desk import Desk
from lzy_tui.study.lock import StudyLock
from tests.cluster.parts import processes_of, wait_for_reason, wait_until_released, worker_of
from tests.lab import gone, until


def test_trials_outlive_the_engine_and_stop_needs_none(lab):
    lab.scope("gate,first,never,nor\n")
    engine = lab.start("--cluster", "local:1", "-pc", "3")
    trials = {trial.config["gate"]: trial for trial in lab.scoring(3)}
    engine.kill()
    engine.wait()
    lab.write("first", "")
    until(lab.paths.attempt(trials["first"]).outcome)
    assert "epoch 1" in lab.paths.attempt(trials["first"]).log.read_text()

    engine = lab.start(command=None)
    until(lambda: lab.trials("done"))
    lab.do("kill", trials["nor"].short)
    until(lambda: lab.trials("killed"))
    engine.kill()
    engine.wait()

    lab.do("stop")
    assert not StudyLock(Desk(lab.paths.folder)).holder()
    wait_until_released(lab)
    assert {t.config["gate"]: t.status for t in lab.trials()} == {
        "first": "done",
        "never": "interrupted",
        "nor": "killed",
    }
    assert set(lab.starts().values()) == {1}

    lab.do("stop")
    assert not lab.processes()


def test_a_cluster_of_other_settings_sees_its_trials_through_and_then_makes_way(lab):
    lab.scope("gate,open\n")
    engine = lab.start("--cluster", "local:1")
    lab.scoring(1)
    (hub,) = processes_of(lab, "hub")
    engine.kill()
    engine.wait()
    engine = lab.start("--slots-per-host", "2", command=None)
    wait_for_reason(lab, "the cluster of the earlier settings")
    assert not gone(hub.pid)
    lab.write("open", "")
    assert engine.wait() == 0
    assert [trial.status for trial in lab.view().ledger.attempts.values()] == ["done"]
    wait_until_released(lab)


def test_a_lost_workers_trial_runs_again_once_and_leaves_no_orphan(lab):
    lab.scope("mode,hang\n")
    engine = lab.start("--cluster", "local:1")
    (first,) = lab.scoring(1)

    # The keeper dies with its worker, so it falls to the next worker there to end the program.
    worker = worker_of(lab, "local-1")
    doomed = [worker, *(p for p in worker.children(recursive=True) if "lzy_tui.running.hatchery" in p.cmdline())]
    for act in (psutil.Process.suspend, psutil.Process.kill):
        for process in doomed:
            act(process)
    until(lambda: len(lab.ledger("start")) == 2)
    (second,) = lab.scoring(1)
    assert gone(lab.ledger("start")[0][0])
    lost = lab.view().ledger.attempts[first.number]
    assert (lost.status, lost.note) == ("interrupted", "its worker on local-1 was lost")

    worker_of(lab, "local-1").kill()
    until(lambda: gone(lab.ledger("start")[1][0]))
    engine.wait()
    assert "lost again" in lab.view().ledger.attempts[second.number].note
    assert len(lab.ledger("start")) == 2
    wait_until_released(lab)


def test_a_killed_hub_takes_its_trials_along_and_another_is_started(lab):
    lab.scope("x,3\ngate,open\n")
    engine = lab.start("--cluster", "local:1")
    lab.scoring(1)
    worker = worker_of(lab, "local-1")
    processes_of(lab, "hub")[0].kill()
    until(lambda: gone(worker.pid) and gone(lab.ledger("start")[0][0]))
    lab.write("open", "")
    assert engine.wait() == 0
    assert [trial.status for trial in lab.view().ledger.attempts.values()] == ["interrupted", "done"]
    assert len(lab.ledger("end")) == 1
    wait_until_released(lab)


def test_a_cluster_that_nobody_asks_for_is_released_and_starts_again_when_there_is_work(lab):
    lab.scope("x,3,4\ngate,open\n")
    lab.write("scope.config.toml", "cluster = 'local:1'\n[cluster_options]\nrelease_after = '2s'\n")
    engine = lab.start()
    lab.scoring(1)
    cluster = processes_of(lab, "hub") + processes_of(lab, "worker")
    engine.send_signal(signal.SIGSTOP)
    lab.write("open", "")
    until(lambda: all(gone(process.pid) for process in cluster))
    engine.send_signal(signal.SIGCONT)
    assert engine.wait() == 0
    assert [trial.last for trial in lab.trials("done")] == [0.3, 0.4]
    assert set(lab.starts().values()) == {1}
