"""The engine dies, hangs or is doubled, and nothing is lost."""

import os
import signal
import sqlite3
import stat
import subprocess
import time
from contextlib import closing

import psutil
import pytest

from lzy_tui.study import records
from lzy_tui.study.lock import Heartbeat, StudyLock
from lzy_tui.study.mailbox import Command, Mailbox
from tests.lab import LZY, TRAIN, gone, until


def scores(lab):
    return sorted((trial["status"], trial["score"]) for trial in lab.collect())


def test_after_kill_9_the_next_start_adopts_running_trials_and_collects_ended_ones(lab):
    lab.scope("x,2\ngate,a,b,c")
    engine = lab.start("-pc", "2")
    lab.scoring(2)
    engine.kill()
    engine.wait()
    assert "interrupted" in lab.do("status")
    lab.write("a", "")
    until(lambda: scores(lab) == [("done", 0.2), ("running", 0.1)])
    assert lab.do("best") == "gate = a\nx = 2\n"
    engine = lab.start(command=None)
    until(lambda: len(lab.starts()) == 3)
    lab.write("b", "")
    lab.write("c", "")
    assert engine.wait() == 0
    assert scores(lab) == [("done", 0.2)] * 3 and set(lab.starts().values()) == {1}


def test_after_a_reboot_interrupted_trials_run_again_and_a_reused_process_id_is_left_alone(lab):
    lab.scope("x,2\ngate,open")
    lab.start()
    trial = lab.scoring(1)[0]
    for process in lab.processes():
        process.suspend()
    lab.close()
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as stranger:
        try:
            lab.paths.attempt(trial).lock.write_text(f"{stranger.pid} {trial.host}")
            lab.write("open", "")
            lab.lzy("scope.config")
            assert stranger.poll() is None
        finally:
            stranger.kill()
    assert scores(lab) == [("done", 0.2)] and len(lab.ledger("start")) == 2


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, "stop", "stop without an engine"])
def test_a_stop_ends_the_trials_ready_to_resume(lab, how):
    lab.scope("x,2,4\ngate,open")
    engine = lab.start("-pc", "2")
    lab.scoring(2)
    if how == "stop without an engine":
        engine.kill()
        engine.wait()
    if isinstance(how, str):
        lab.do("stop")
    else:
        engine.send_signal(how)
    assert engine.wait() == (-9 if how == "stop without an engine" else 0)
    assert scores(lab) == [("interrupted", None)] * 2 and all(gone(pid) for pid, _, _ in lab.ledger("start"))
    assert "stopped" in lab.do("status")
    lab.write("open", "")
    lab.lzy("scope.config")
    assert scores(lab) == [("done", 0.2), ("done", 0.4)]


def test_resume_starts_a_stopped_study_in_the_background_and_on_finish_still_runs(lab):
    lab.scope("x,2\ngate,open")
    engine = lab.start("--on-finish", "touch told")
    lab.scoring(1)
    lab.do("pause")
    lab.do("stop")
    engine.wait()
    assert "background" in lab.do("resume") and not (lab.folder / "told").exists()
    lab.write("open", "")
    until((lab.folder / "told").exists)
    assert scores(lab) == [("done", 0.2)]


def test_a_headless_engine_outlasts_a_hang_up_and_a_closed_stdout(lab):
    lab.scope("x,1,2,3\ngate,open")
    command = [LZY, "scope.config", "-c", TRAIN, "-pc", "1", "-strategy", "grid"]
    engine = subprocess.Popen(command, cwd=lab.folder, env=lab.env, stdout=subprocess.PIPE)
    lab.scoring(1)
    engine.stdout.close()
    engine.send_signal(signal.SIGHUP)
    lab.write("open", "")
    assert engine.wait() == 0 and len(lab.trials("done")) == 3


def test_starts_at_the_same_moment_make_one_engine(lab):
    lab.scope("x,1,2,3\ny,1,2\ngate,open")
    starts = [lab.start("-pc", "2") for _ in range(3)]
    until(lambda: lab.output().count("Attached") == 2)
    lab.scoring(2)
    lab.write("open", "")
    assert [start.wait() for start in starts] == [0, 0, 0]
    assert list(lab.starts().values()) == [1] * 6 and lab.output().count("best    0.32") == 3


def test_a_watcher_takes_over_when_the_engine_dies(lab):
    lab.scope("x,1,2\ngate,open")
    engine = lab.start("-pc", "1")
    lab.scoring(1)
    watcher = lab.start(command=None)
    until(lambda: "Attached" in lab.output())
    engine.kill()
    lab.write("open", "")
    assert watcher.wait() == 0 and list(lab.starts().values()) == [1, 1]


def test_kill_and_stop_reach_the_keepers_of_a_stalled_engine(lab):
    lab.scope("x,2,4\ngate,open")
    engine = lab.start("-pc", "2")
    first, second = lab.scoring(2)
    while True:  # stopped inside a commit it would hold the store, which is another matter
        engine.send_signal(signal.SIGSTOP)
        until(lambda: psutil.Process(engine.pid).status() == psutil.STATUS_STOPPED)
        with closing(sqlite3.connect(lab.paths.store, timeout=0)) as db:
            try:
                db.execute("SELECT 1 FROM trials")
                break
            except sqlite3.OperationalError:
                engine.send_signal(signal.SIGCONT)
    beat = StudyLock(lab.paths).holder()
    (lab.paths.folder / "heartbeat").write_text(records.dumps(Heartbeat(beat.run, beat.host, beat.pid, beat.at - 60)))
    assert "stalled" in lab.do("status")
    assert "directly" in lab.do("kill", first.id)
    assert "directly" in lab.do("stop")
    until(lambda: all(gone(pid) for pid, _, _ in lab.ledger("start")))
    engine.send_signal(signal.SIGCONT)
    assert engine.wait() == 0
    assert {t.id: t.status for t in lab.trials()} == {first.id: "killed", second.id: "interrupted"}


def test_a_live_engine_on_another_host_is_never_doubled_even_where_locks_are_not_shared(lab):
    lab.scope("x,1")
    lab.run()
    heartbeat = lab.paths.folder / "heartbeat"
    heartbeat.write_text(records.dumps(Heartbeat("run", "far-away", os.getpid(), time.time())))
    assert not StudyLock(lab.paths).acquire() and "on far-away" in lab.do("status")
    heartbeat.write_text(records.dumps(Heartbeat("run", "far-away", os.getpid(), time.time() - 3600)))
    lock = StudyLock(lab.paths)
    assert lock.acquire()
    lock.release()


def test_the_engine_waits_out_a_busy_store(lab):
    lab.scope("x,1,2\ngate,open")
    engine = lab.start("-pc", "1")
    lab.scoring(1)
    with closing(sqlite3.connect(lab.paths.store, timeout=30, isolation_level=None)) as db:
        db.execute("BEGIN")
        db.execute("SELECT * FROM trials").fetchall()
        lab.write("open", "")
        until(lambda: StudyLock(lab.paths).holder().trouble)
        assert len(lab.starts()) == 1
    assert engine.wait() == 0 and scores(lab) == [("done", 0.1), ("done", 0.2)]


def test_deleting_the_study_ends_its_engine_and_its_trials(lab):
    lab.scope("x,1\ngate,open")
    engine = lab.start()
    lab.scoring(1)
    (lab.folder / ".lzy").rename(lab.folder / "trash")
    assert engine.wait() == 1 and "was deleted or moved" in lab.output() and "Traceback" not in lab.output()
    until(lambda: not lab.processes())


def test_a_command_for_an_earlier_run_is_void(lab):
    lab.scope("x,1")
    lab.run()
    Mailbox(lab.paths, "an-earlier-run").post(Command("stop"))
    lab.scope("x,1,2\nsleep,0.3")
    assert "ended" in lab.run().stdout


def test_a_strategy_resumes_where_it_was(lab):
    lab.scope("x,@int 1 6\ny,@int 1 6\nz,@int 1 6\nw,@int 1 6")
    lab.run("-pc", "1", "--max-trials", "40", "-sar", "0.5", strategy="vsa")
    cooled = lab.view().state.standings["vsa"].gauge
    assert cooled.temperature < 1
    lab.lzy("scope.config", "--max-trials", "41")
    assert lab.view().state.standings["vsa"].gauge.history[: len(cooled.history)] == cooled.history
    assert list(lab.starts().values()) == [1] * 41


@pytest.mark.parametrize("damage", ["garbage", "emptied", "cut short", "newer"])
def test_a_store_that_cannot_be_read_is_named_and_left_as_it_is(lab, damage):
    lab.scope("x,1,2")
    lab.run()
    store = lab.paths.store
    if damage == "newer":
        with closing(sqlite3.connect(store)) as db:
            db.execute("PRAGMA user_version = 99")
    else:
        store.write_bytes({"garbage": b"x" * 9000, "emptied": b"", "cut short": store.read_bytes()[:9000]}[damage])
    before = store.read_bytes()
    for said in (lab.run(code=1), lab.lzy("status", "scope.config", code=1)):
        assert ("newer format" if damage == "newer" else "is damaged") in said.stderr
    assert store.read_bytes() == before
    store.unlink()
    lab.run()
    assert scores(lab) == [("done", 0.1), ("done", 0.2)] and len(lab.ledger("start")) == 2


def test_the_store_is_closed_to_other_users_and_hidden_from_git(lab):
    lab.scope("x,1")
    subprocess.run(["git", "init", "-q"], cwd=lab.folder, check=True)
    subprocess.run([LZY, "scope.config", "-c", TRAIN, "-strategy", "grid"], cwd=lab.folder, env=lab.env, umask=0)
    assert stat.S_IMODE(lab.paths.folder.stat().st_mode) == 0o700
    assert ".lzy" not in subprocess.check_output(["git", "status", "--short"], cwd=lab.folder, text=True)
