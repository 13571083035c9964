"""Changing the scope from the screen, and the form of the first start."""

from lzy_tui.engine.request import Request
from lzy_tui.ui.first.form import FirstStart
from tests.lab import PYTHON, TRAIN, until
from tests.ui.seat import Seat, piloted, seated


@piloted
async def test_the_editor_checks_as_you_type_and_keeps_comments_and_line_ends(lab):
    async with seated(lab, "x,1,2\r\ny,1,2 # mine\r\n") as seat:
        await seat.see("Ended")
        await seat.press("e")
        await seat.see("✓ 4 configurations", "4 of 4 results stay")
        await seat.press("end", "backspace", "comma", "3")
        await seat.see("✗ line 1: x has an empty value")
        assert seat.style_at("x,1,,3").underline
        await seat.press("ctrl+s")
        assert lab.paths.scope.read_bytes().startswith(b"x,1,2\r\n")
        await seat.press("end", "left", "backspace")
        await seat.see("2 of 4 results stay")
        await seat.press("escape")
        await seat.see("Discard your changes?")
        await seat.press("c", "ctrl+s")
        await seat.see("★ best 0.32")
    assert lab.paths.scope.read_bytes() == b"x,1,3\r\ny,1,2 # mine\r\n"
    assert set(lab.starts().values()) == {1}


@piloted
async def test_a_change_made_outside_is_never_overwritten_and_a_bad_one_is_explained(lab):
    async with seated(lab, "x,1,2\n") as seat:
        await seat.see("Ended")
        await seat.press("e", "end", "7")
        lab.scope("x,1,2\nfrom_outside\n")
        await seat.press("ctrl+s")
        await seat.see("was changed outside")
        await seat.press("l")
        await seat.see("line 2: from_outside has no values")
        await seat.press("escape")
        await seat.see("The edit was not taken", "scope.config:2")
        assert lab.paths.scope.read_text() == "x,1,2\nfrom_outside\n"
        await seat.press("e", "7", "escape", "d")
        await seat.see("Leaders")
        lab.scope("x,1,2\n")
        await seat.lose("The edit was not taken")


@piloted
async def test_widening_adding_and_pinning_from_the_score_table(lab):
    async with seated(lab, "x,@int 1 3 # mine\ny,1\n") as seat:
        await seat.see("Ended", "at edge")
        await seat.press("tab", "w")
        await seat.see("Widen x upwards")
        await seat.press("enter")
        await seat.see("★ best 0.41", "Ended")
        await seat.press("3", "a")
        await seat.enter("2")
        await seat.see("x has 2 already")
        await seat.enter("9")
        await seat.see("★ best 0.91")
        assert lab.paths.scope.read_text() == "x,@int 1 3,4,9 # mine\ny,1\n"
        await seat.press("right", "i")
        await seat.see("Pin x to 2?")
        await seat.press("p")
        await seat.see("★ best 0.21", "Every parameter has one value")
    assert lab.paths.scope.read_text() == "# x,@int 1 3,4,9 # mine\nx,2\ny,1\n"


@piloted
async def test_a_configuration_typed_by_hand_runs_and_may_bring_a_new_value(lab):
    async with seated(lab, "x,1,2\ny,1,2\n", max_trials=1) as seat:
        await seat.see("Ended")
        await seat.press("m")
        await seat.enter("xx=2")
        await seat.see("xx is not a parameter. Try: x")
        await seat.enter("x=2.0 y = 2")
        await seat.see("★ best 0.22")
        await seat.press("m")
        await seat.enter("x=7")
        await seat.see("x=7 is not in the scope")
        await seat.press("a")
        await seat.see("★ best 0.7")
    assert lab.paths.scope.read_text() == "x,1,2,7\ny,1,2\n"
    assert [trial.reason for trial in lab.trials()[1:]] == ["queued by hand"] * 2


@piloted
async def test_the_first_start_tries_a_trial_and_says_what_it_read(lab):
    lab.scope("x,3,4\n")
    app = FirstStart(lab.paths, Request({"slots": 3}))
    async with app.run_test(size=(80, 24)) as pilot:
        seat = Seat(pilot)
        await seat.press("enter")
        await seat.see("✗ Command: must be text")
        await seat.enter(f"{PYTHON} -c \"print('laozhongyi: 0.7')\" {{}}")
        await seat.see("No score (no-score)", "is not a score", "│ laozhongyi: 0.7")
        await seat.enter(TRAIN)
        await seat.see("It read the score 0.3")
        await seat.press("up", "up", "up", "up", "up", "enter", "down", "down", "n", "o", "n", "e")
        await seat.see("Lower is better")
        await seat.press("ctrl+s")
    assert app.return_value.options == {"command": TRAIN, "minimize": True, "slots": 3, "gpus": "none"}
    assert not lab.paths.folder.exists()


@piloted
async def test_leaving_the_form_ends_its_trial(lab):
    lab.scope("x,3\nmode,hang\n")
    app = FirstStart(lab.paths, Request())
    async with app.run_test() as pilot:
        seat = Seat(pilot)
        await seat.enter(TRAIN)
        await seat.see("It reads the score 0.15, so far")
        await seat.press("escape")
    assert app.return_value is None
    until(lambda: not lab.processes())
