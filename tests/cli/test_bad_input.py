"""Wrong input: one line with the place, the problem and the fix; exit 2; nothing started."""

import re

import pytest

from lzy_tui.study.errors import InputError
from lzy_tui.study.settings_file import read_settings, save_settings
from tests.lab import TRAIN


@pytest.mark.parametrize(
    ("scope", "arguments", "message"),
    [
        ("a,1\n\n\ndropProb", ["-c", TRAIN], "scope.config:4: dropProb has no values. Try: dropProb,0.1,0.2"),
        (None, ["-c", TRAIN], "scope.config: cannot be read"),
        ("a,1", [], "no command is known"),
        ("a,1,2", ["-c", "t {aa}"], "{aa}"),
        ("a,1", ["-c", TRAIN, "-pc", "0"], "-pc: '0' must be a whole number from 1"),
        ("a,1", ["-c", TRAIN, "-rt", "nan"], "-rt: 'nan' must be a number above 0"),
        ("a,1", ["-c", TRAIN, "--budget", "8"], "with its unit"),
        ("a,1", ["-c", TRAIN, "-strategy", "tpe"], "must be one of auto"),
        ("a,1", ["-c", TRAIN, "--score", "loss", "--minimize"], "one group"),
        ("a,1", ["-c", TRAIN, "-wd", "nowhere"], "working directory is not there"),
        ("a,1", ["-c", TRAIN, "--max-trial", "3"], "--max-trials"),
        ("a,1", ["-c", "python3", "train.py"], "extra argument"),
        ("a,1", ["-c", TRAIN, "-cp", "trainer.py"], "not a whole Laozhongyi checkpoint"),
    ],
)
def test_a_study_does_not_start_on_wrong_input(lab, scope, arguments, message):
    if scope:
        lab.scope(scope)
    said = lab.lzy("scope.config", *arguments, code=2)
    assert message in said.stderr and re.fullmatch(r".+: .+ Try: .+\n", said.stderr) and not said.stdout
    assert {path.name for path in lab.folder.iterdir()} <= {"scope.config", "trainer.py"}


@pytest.mark.parametrize("verb", ["status", "stop", "collect"])
def test_a_subcommand_needs_a_study(lab, verb):
    lab.scope("a,1")
    assert "no study has been started" in lab.lzy(verb, "scope.config", code=2).stderr
    assert not (lab.folder / ".lzy").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("slots = 2\nslot = 2", ":2: slot is not a setting. Try: slots"),
        ("\n\nrt = 5", ":3: rt is not a setting. Try: run_time"),
        ("slots = true", ":1: slots must be a whole number"),
        ("slots = 2\ncommand = python3 train.py", ":2: this is not TOML"),
        ("command = “python3”", ":1: this is not TOML (it has a left double quotation mark)"),
        ("minimize = 'yes'", ":1: minimize must be true or false. Try: minimize = true"),
        ("[[contender]]\nname = 'a'\nweight = 1\n[[contender]]\nname = 'b'\nweight = -1", ":6: weight must be"),
        ("[[contender]]\nname = 'a'\n\n[[contender]]\nname = 'a'", ":4: each contender needs a name of its own"),
        ("[[contender]]\nname = 'a'\nrepeats = 3", ":3: repeats belongs to the study"),
        ("[contender]\nname = 'a'", ":1: contender must be a list of tables"),
    ],
)
def test_a_mistake_in_the_settings_file_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=re.escape(f"s.toml{message}")):
        read_settings(tmp_path / "s.toml", "s.toml")


def test_options_update_the_settings_file_until_it_is_edited_by_hand(tmp_path):
    path = tmp_path / "s.toml"
    assert save_settings(path, {"command": "t \"{}\" '\\n'", "slots": 2, "run_time": 5.0})
    assert save_settings(path, {"slots": 3, "run_time": None})
    assert read_settings(path, "s.toml") == {"command": "t \"{}\" '\\n'", "slots": 3}
    path.write_bytes(edited := b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"max-trials = 9 # mine")
    assert not save_settings(path, {"slots": 4}) and path.read_bytes() == edited
    assert read_settings(path, "s.toml")["max_trials"] == 9


def test_what_a_score_means_is_remembered_even_when_the_settings_file_cannot_take_it(lab):
    lab.scope("x,1,2")
    lab.write("scope.config.toml", "# mine\nslots = 1\n")
    lab.run("--minimize", "-pc", "2")
    assert "minimising; 1 slot" in lab.lzy("scope.config", "-strategy", "grid").stdout
    assert lab.do("best") == "x = 1\n" and len(lab.ledger("start")) == 2
