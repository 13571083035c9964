"""Choosing the runner that the settings ask for."""

from pathlib import Path

from lzy_tui.running.gpus import chosen_gpus
from lzy_tui.running.job import Runner
from lzy_tui.running.local import LocalRunner
from lzy_tui.study.settings import Settings


def check_runner(settings: Settings) -> None:
    """Raises InputError, having started nothing, if trials could not run as the settings ask."""
    if settings.gpus != "idle":
        chosen_gpus(settings.gpus)


def make_runner(study: Path, settings: Settings) -> Runner:
    """For the study whose folder is `study`. It starts nothing until it is asked for capacity or sent a job."""
    return LocalRunner(study)
