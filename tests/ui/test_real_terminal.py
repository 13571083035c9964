"""The installed command in a real pty."""

import signal
import subprocess
import sys
from contextlib import closing

import pytest

from lzy_tui.study.trial import Status
from tests.lab import LZY, TRAIN, until
from tests.ui.seat import GATED
from tests.ui.terminal import Terminal

START = [LZY, "scope.config", "-c", TRAIN, "-strategy", "grid", "-pc", "2", "--gpus", "none"]
BROKEN_HELP = """
from lzy_tui.cli.main import main
from lzy_tui.ui.cockpit import Cockpit
Cockpit.action_help = lambda self: 1 / 0
main()
"""
LEAVES_THE_SCREEN = b"\x1b[?1049l"


def test_a_study_is_tuned_to_its_end_and_a_second_start_runs_nothing(lab):
    lab.scope(GATED)
    with closing(Terminal(START, lab.folder, lab.env)) as terminal:
        terminal.see("laozhongyi_0.055", "2 running")
        first, _ = lab.scoring(2)
        terminal.press("p")
        terminal.see(" paused ")
        terminal.press("x")
        terminal.see(f"Kill trial {first.short}?")
        terminal.press("k")
        terminal.see("1 killed", "the search is paused")
        terminal.press("e")
        terminal.see("6 configurations")
        terminal.press("\x1b[F,5\x7f4")  # End, and a slip that is mended, all in one packet
        terminal.see("8 configurations")
        terminal.press("ctrl+s")
        terminal.see("1/8")
        lab.write("open", "")
        terminal.press("p")
        terminal.see("Ended", "7 done", "★ best 0.42")
        assert b"\a" in terminal.output
        terminal.press("q")
        assert terminal.wait() == 0
        assert b"best    0.42" in terminal.output.partition(LEAVES_THE_SCREEN)[2]
    assert list(lab.starts().values()) == [1] * 8
    with closing(Terminal([LZY, "scope.config"], lab.folder, lab.env)) as terminal:
        terminal.see("Ended", "★ best 0.42")
        terminal.press("q")
        assert terminal.wait() == 0
    assert list(lab.starts().values()) == [1] * 8
    assert lab.trials()[0].status is Status.KILLED
    until(lambda: not lab.processes())


@pytest.mark.parametrize("how", ["quit", "term", "crash", "hang-up under nohup", "gone without a signal"])
def test_the_study_goes_on_however_the_screen_ends(lab, how):
    lab.scope(GATED)
    command = ["sh", "-c", 'trap "" HUP; exec "$@" 2> errors.txt', "-", *START]
    if how == "crash":
        command = [sys.executable, "-c", BROKEN_HELP, *START[1:]]
    with closing(Terminal(command, lab.folder, lab.env, controlling=how != "gone without a signal")) as terminal:
        terminal.see("laozhongyi_0.055", "2 running")
        if how == "quit":
            terminal.press("q")
            terminal.see("Leave it running")
            terminal.press("l")
            assert terminal.wait() == 0
            assert b"To come back: lzy-tui scope.config" in terminal.output.partition(LEAVES_THE_SCREEN)[2]
        elif how == "term":
            terminal.process.terminate()
            assert terminal.wait() in (0, -signal.SIGALRM)  # the second, where the machine is too busy for the first
        elif how == "crash":
            terminal.press("?")
            assert terminal.wait() == 1
            assert b"ZeroDivisionError" in terminal.output.partition(LEAVES_THE_SCREEN)[2]
        else:
            terminal.hang_up()
            terminal.process.wait(60)
    lab.write("open", "")
    until(lambda: len(lab.trials("done")) == 6)
    assert list(lab.starts().values()) == [1] * 6
    until(lambda: not lab.processes())


def test_bad_input_is_told_before_any_screen(lab):
    lab.scope("x\n")
    with closing(Terminal(START, lab.folder, lab.env)) as terminal:
        assert terminal.wait() == 2
        assert terminal.output.startswith(b"scope.config:1: x has no values")
    assert not lab.paths.folder.exists()


def test_the_form_leads_to_the_study(lab):
    lab.scope("x,1,2\n")
    with closing(Terminal([LZY, "scope.config"], lab.folder, lab.env, (80, 24))) as terminal:
        terminal.see("Which command runs one trial?")
        terminal.press(f"\x1b[200~{TRAIN}\x1b[201~")
        terminal.see("trainer.py {}")
        terminal.press("enter")
        terminal.see("It read the score 0.1")
        terminal.press("enter")
        terminal.see("Ended", "★ best 0.2")
    assert "trainer.py" in lab.paths.settings.read_text()


def test_the_first_frame_needs_no_heavy_library():
    heavy = "{'numpy', 'scipy', 'plotext', 'distributed', 'matplotlib'}"
    ours = "lzy_tui.cli.main, lzy_tui.ui.launch, lzy_tui.ui.app, lzy_tui.ui.session, lzy_tui.engine.engine"
    subprocess.run([sys.executable, "-c", f"import sys, {ours}; assert not {heavy} & {{*sys.modules}}"], check=True)
