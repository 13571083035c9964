"""Opening the screen."""

from lzy_tui.engine.request import Request
from lzy_tui.study.paths import StudyPaths


def run_screen(paths: StudyPaths, request: Request) -> int:
    """Returns the exit code."""
    raise NotImplementedError
