"""Choosing the runner that the settings ask for."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from lzy_tui.running.gpus import chosen_gpus
from lzy_tui.running.job import Runner
from lzy_tui.running.keepers import Keepers
from lzy_tui.running.local import LocalRunner
from lzy_tui.study.errors import InputError
from lzy_tui.study.settings import Settings
lazy from lzy_tui.running.cluster.batch import check_queue
lazy from lzy_tui.running.cluster.layout import Kind, layout_of
lazy from lzy_tui.running.cluster.runner import ClusterRunner

_EXTRA = ("distributed", "dask_jobqueue", "cryptography")


def check_runner(settings: Settings) -> None:
    """Raises InputError, having started nothing, if trials could not run as the settings ask."""
    if settings.cluster:
        _check_cluster(settings)
    elif settings.gpus != "idle":
        chosen_gpus(settings.gpus)


def make_runner(study: Path, settings: Settings, keepers: Keepers | None = None) -> Runner:
    """For the study whose folder is `study`. It starts nothing until it is asked for capacity or sent a job."""
    if not settings.cluster:
        return LocalRunner(study, keepers)
    if keepers:
        keepers.close()
    return ClusterRunner(study)


def _check_cluster(settings: Settings) -> None:
    """Each host checks --gpus for itself."""
    layout = layout_of(settings)
    if missing := [name.replace("_", "-") for name in _EXTRA if not find_spec(name)]:
        fix = 'pip install ".[cluster]" in a clone of lzy-tui'
        raise InputError("--cluster", f"it needs the cluster extra ({', '.join(missing)})", fix)
    if layout.kind is Kind.SSH and not shutil.which("ssh"):
        raise InputError("--cluster", "ssh is not on the PATH", "install the OpenSSH client")
    if layout.kind is Kind.QUEUE:
        check_queue(layout)
