"""The keys that act on the study and on its trials."""

import sqlite3
from contextlib import closing

from lzy_tui.report import vitals
from lzy_tui.running.gpus import Gpu
from lzy_tui.study.trial import Status
from tests.lab import TRAIN, until
from tests.ui.seat import GATED, piloted, seated


@piloted
async def test_a_kill_asks_first_and_a_paused_search_leaves_the_slot_empty(lab):
    async with seated(lab, GATED, run_time=10) as seat:
        first, second = await seat.running(2)
        await seat.see("maximise", "2 running", "epoch 0 laozhongyi_0.055", "/10m ", "mem ", "0/6")
        await seat.press("p")
        await seat.see(" paused ")
        await seat.press("right", "x")
        await seat.see(f"Kill trial {second.short}?")
        await seat.press("enter")  # Cancel has the focus
        await seat.lose("Kill trial")
        await seat.press("left", "x", "left", "enter")
        await seat.see("the search is paused", f"last {first.short} killed", "★ best 0.055", "status killed")
        assert [trial.status for trial in lab.trials()] == [Status.KILLED, Status.RUNNING]
        await seat.press("r")
        await seat.see(f"Run trial {first.short} again?")
        await seat.press("r")
        await seat.see("1 queued")
        await seat.press("p")
        assert (await seat.running(2))[0].id == first.id


@piloted
async def test_freezing_one_trial_and_all(lab):
    async with seated(lab, GATED) as seat:
        first, _ = await seat.running(2)
        await seat.press("f")
        await seat.see(f"{first.short} frozen", "1 running", "1 paused")
        await seat.press("f")
        await seat.see("2 running")
        await seat.press("F")
        await seat.see(" frozen ", "2 paused")
        await seat.press("p")
        await seat.see("2 running")


@piloted
async def test_slots_limits_and_cooperation_change_live(lab):
    async with seated(lab, GATED) as seat:
        await seat.running(2)
        await seat.press("plus", "equals_sign")
        await seat.running(4)
        await seat.press("minus")
        await seat.until(lambda: seat.view.state.slots == 3)
        assert len(lab.trials("running")) == 4
        await seat.press("T")
        await seat.enter("many")
        await seat.see("must be a whole number")
        await seat.enter("4")
        await seat.see("0/4")
        await seat.press("B")
        await seat.enter("2h")
        await seat.see("left")
        await seat.press("L")
        await seat.enter("5")
        await seat.see("/5m ")
        await seat.press("5", "c")
        await seat.see(", cooperating")
        await seat.press("c")
        await seat.see("not cooperating")
        bells = []
        seat.app.bell = lambda: bells.append(1)
        lab.write("open", "")
        await seat.see("Ended", "Press T for more trials")
        assert bells == [1]
    assert all(line in lab.paths.settings.read_text() for line in ("slots = 3", "max_trials = 4", 'budget = "2h"'))


@piloted
async def test_the_gauge_follows_reheating_and_cooling(lab):
    async with seated(lab, GATED, strategy="sa", temperature=0.25) as seat:
        await seat.see("Temperature", " 0.25 ╮", "no move yet", "sweep 1")
        await seat.press("greater_than_sign")
        await seat.see(" 0.5 ╮")
        await seat.press("less_than_sign", "less_than_sign")
        await seat.see(" 0.125 ╮")


@piloted
async def test_failures_are_explained_and_retried(lab):
    async with seated(lab, "x,1\nmode,ok,crash\n") as seat:
        await seat.see("Ended", "1 done", "1 failed")
        await seat.press("2")
        await seat.see("note    exit 1: RuntimeError: out of memory", "log     RuntimeError")
        await seat.press("r")
        await seat.until(lambda: lab.starts()["mode=crash,x=1"] == 2 and seat.view.ledger.attempts.get(3))
        await seat.until(lambda: not seat.view.ledger.live)
        await seat.press("R")
        await seat.see("Retry the failed trials?")
        await seat.press("r")
        await seat.until(lambda: lab.starts()["mode=crash,x=1"] == 3)
        await seat.press("a")
        await seat.see("Every attempt", "failed old", "1/4")


@piloted
async def test_one_key_reuses_the_results_of_changed_code(lab):
    lab.scope("x,1,2\ngate,open\n")
    lab.write("open", "")
    lab.run("-pc", "1", "--gpus", "none")
    (lab.folder / "open").unlink()
    lab.write("trainer.py", (lab.folder / "trainer.py").read_text() + "# a comment\n")
    async with seated(lab) as seat:
        await seat.see("trainer.py changed", "u reuse", "no result yet")
        await seat.press("u", "r")
        await seat.see("count again", "★ best")
        await seat.lose("trainer.py changed")


@piloted
async def test_a_study_that_was_stopped_elsewhere_starts_again(lab):
    async with seated(lab, GATED) as seat:
        await seat.running(2)
        lab.do("stop")
        await seat.see("Stopped", "Press p to start it again")
        await seat.press("p")
        await seat.running(2)
        await seat.press("q")
        await seat.see("Leave it running")
        await seat.press("escape", "ctrl+c", "s")
        await seat.until(lambda: seat.app._exit)
    assert len(lab.trials("interrupted")) == 2
    until(lambda: not lab.view().engine)


@piloted
async def test_a_second_screen_controls_the_study_and_takes_it_over(lab):
    lab.scope(GATED)
    engine = lab.start("-pc", "2", "--gpus", "none")
    lab.scoring(2)
    async with seated(lab) as seat:
        await seat.see("epoch 0 laozhongyi_0.055")
        assert not seat.app.session.host.hosting
        engine.kill()
        await seat.until(lambda: seat.app.session.host.hosting)
        lab.write("open", "")
        await seat.see("Ended", "6 done")
    assert set(lab.starts().values()) == {1}


@piloted
async def test_logs_and_keys_go_on_while_the_store_is_busy(lab):
    async with seated(lab, GATED) as seat:
        first, _ = await seat.running(2)
        with closing(sqlite3.connect(lab.paths.store, timeout=30, isolation_level=None)) as db:
            db.execute("BEGIN EXCLUSIVE")
            with lab.paths.attempt(first).log.open("a") as log:
                log.write("still here\n")
            await seat.see("still here")
            await seat.press("2")
            await seat.see("┏ Trials", first.short)


@piloted
async def test_a_silent_idle_trial_is_flagged(lab, monkeypatch):
    monkeypatch.setattr(vitals, "QUIET_SECONDS", 0.5)
    async with seated(lab, "x,1\n", command="echo laozhongyi_1; sleep 600 # {}", slots=1) as seat:
        seat.app.session.readings._share = 1  # however long the process table is
        await seat.see("stuck?", "using no CPU")


@piloted
async def test_gpus_show_their_use_and_are_drained_and_handed_back(lab, monkeypatch):
    cards = [Gpu(str(n), f"GPU-{lab.folder.name}-{n}", "Model T", 87 - n, 3 * 2**30, 24 * 2**30) for n in range(2)]
    monkeypatch.setattr("lzy_tui.running.gpus._installed", lambda: cards)
    async with seated(lab, GATED, gpus="0,1") as seat:
        await seat.running(2)
        await seat.see("gpu 0 87%", "gpu 1 86%")
        await seat.press("5")
        await seat.see("Model T", "3.0G/24.0G", "in use")
        await seat.press("down", "d")
        await seat.see("draining")
        assert lab.view().state.drained == ("1",)
        await seat.press("d")
        await seat.lose("draining")
        assert not lab.view().state.drained


@piloted
async def test_contenders_sort_take_weights_and_show_their_last_error(lab):
    lab.scope("x,1,2\n")
    lab.write("other.config", "x,9\nmode,crash,ok\n")
    tables = (
        '[[contender]]\nname="ant"\nstrategy="grid"\n[[contender]]\nname="bee"\nstrategy="grid"\nscope="other.config"\n'
    )
    lab.write("scope.config.toml", f"command = '''{TRAIN}'''\ngpus = 'none'\n{tables}")
    async with seated(lab) as seat:

        def bee_is_first():
            table = seat.text().partition("chance")[2]
            return table.index("bee") < table.index("ant")

        await seat.see("Ended", "Values of ant")
        await seat.press("v")
        await seat.see("Values of bee")
        await seat.press("6")
        await seat.see("★ bee", "0.9000", "ant is out")
        assert not bee_is_first()
        await seat.press("s")
        await seat.until(bee_is_first)
        await seat.press("S")
        await seat.until(lambda: not bee_is_first())
        await seat.press("end")
        for key, weight in (("right_square_bracket", 2), ("left_square_bracket", 1)):
            await seat.press(key)
            await seat.see(f"bee has weight {weight}")
            await seat.until(lambda w=weight: seat.app.screen.focused._chosen.standing.weight == w)
        await seat.press("exclamation_mark")
        await seat.see("┏ Log", "RuntimeError: out of memory")
