"""Whose fault a failure is: the host's, or the values'."""

import pytest

from lzy_tui.running.cluster.lacks import absent_paths, what_is_lacking
from lzy_tui.study.trial import Report, Status


@pytest.fixture
def judge(tmp_path):
    """The study's machine has three files, and the host has only the first."""
    for side, names in {"here": ["main.py", "train.py", "my data/x.csv"], "there": ["main.py"]}.items():
        for name in names:
            (tmp_path / side / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / side / name).touch()

    def judge(line, **report):
        line = line.replace("THERE", there := str(tmp_path / "there"))
        outcome = Report(Status.FAILED, **{"exit_code": 1, "note": line, **report})
        return what_is_lacking(outcome, absent_paths(line.encode(), there), str(tmp_path / "here"))

    return judge


@pytest.mark.parametrize(
    ("line", "lacking"),
    [
        ("python3: can't open file 'THERE/train.py': [Errno 2] No such file or directory", "lacks train.py"),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'my data/x.csv'", "lacks my data/x.csv"),
        ("sh: 0: cannot open train.py: No such file", "lacks train.py"),
        ("ModuleNotFoundError: No module named 'torch'", "cannot run the command"),
    ],
)
def test_the_host_is_blamed_for_what_only_it_lacks(judge, line, lacking):
    assert judge(line).startswith(lacking)


@pytest.mark.parametrize(
    "line",
    [
        "FileNotFoundError: [Errno 2] No such file or directory: 'nowhere.txt'",
        "main.py: key not found",
        "out of memory in train.py",
        f"not found: {'x' * 5000} '\0'",
    ],
)
def test_other_failures_are_the_trials_own(judge, line):
    assert not judge(line)


def test_a_trial_that_has_scored_keeps_its_result(judge):
    assert not judge("train.py not found", last=0.5, exit_code=127)
