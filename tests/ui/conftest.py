import os

import pytest

from lzy_tui.study.paths import StudyPaths


@pytest.fixture
def lab(lab, monkeypatch):
    """The engine runs in this process, so this process takes the lab's folder and environment."""
    lab.env = {name: value for name, value in lab.env.items() if name not in ("TMUX", "STY", "COLORFGBG")}
    lab.env |= {"XDG_CONFIG_HOME": str(lab.folder / "config"), "TERM": "xterm-256color"}
    for name in os.environ.keys() - lab.env.keys() - {"PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    for name, value in lab.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(lab.folder)
    lab.paths = StudyPaths.of("scope.config")
    return lab
