"""Laying the demo out as an ordinary study, which the user may read and edit."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from lzy_tui.study.paths import StudyPaths

_FIRST_SETTINGS = {"working_dir": ".", "slots": 8, "max_trials": 100, "gpus": "none"}


def lay_out(folder: Path) -> tuple[StudyPaths, dict[str, Any]]:
    """The study, and the options to start it with. Files that are already there are kept."""
    folder.mkdir(exist_ok=True)
    for name in ("scope.config", "train.py"):
        if not (folder / name).exists():
            shutil.copyfile(Path(__file__).with_name(name), folder / name)
    paths = StudyPaths.of(folder / "scope.config")
    options = {"command": f"{shlex.quote(sys.executable)} train.py {{}}"}
    return paths, options if paths.settings.exists() else options | _FIRST_SETTINGS
