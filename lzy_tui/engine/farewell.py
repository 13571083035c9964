"""`--on-finish`."""

import contextlib
import os
import subprocess

from lzy_tui.running.detached import ERROR_LOG
from lzy_tui.study.ledger import Ledger
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.state import State

_WAIT_SECONDS = 5
"""Long enough for a script that starts us to find the command's work done, short enough to hold nothing up."""


def announce(paths: StudyPaths, ledger: Ledger, state: State) -> None:
    plan, best = ledger.plan, state.headline.best
    if not plan.settings.on_finish:
        return
    merged = {**os.environ, **plan.environment} | {
        "LZY_SCOPE": str(paths.scope),
        "LZY_STATE": state.phase.value,
        "LZY_REASON": state.reason,
        "LZY_BEST_SCORE": repr(state.headline.score) if best else "",
        "LZY_BEST_CONFIG": str(paths.attempt(ledger.attempts[best]).config) if best else "",
    }
    with contextlib.suppress(OSError, subprocess.TimeoutExpired), (paths.folder / ERROR_LOG).open("ab") as log:
        subprocess.Popen(
            plan.settings.on_finish,
            shell=True,
            cwd=plan.directory,
            env={name: value for name, value in merged.items() if value is not None},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        ).wait(_WAIT_SECONDS)
