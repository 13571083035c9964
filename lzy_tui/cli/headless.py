"""A study without a screen. Its lines are printed by a reader on another thread, so no terminal can hold it up."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterable

from lzy_tui.engine.host import Host
from lzy_tui.engine.request import Request
from lzy_tui.report.progress import Progress
from lzy_tui.report.summary import closing_lines
from lzy_tui.report.view import StudyView
from lzy_tui.study.errors import StudyError
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.state import Phase

_POLL_SECONDS = 0.25


def run_headless(paths: StudyPaths, request: Request) -> int:
    host = Host(paths)
    host.heed_signals()
    said = host.open(request)
    view, over = StudyView(paths, host.loaded), threading.Event()
    attached = "" if host.hosting else f"Attached to the running study. lzy-tui stop {paths.typed} stops it."
    printer = threading.Thread(target=_follow, args=(view, Progress(view), [attached, said], over), daemon=True)
    printer.start()
    try:
        host.serve_headless()
    finally:
        over.set()
        host.release_signals()
    printer.join()
    if view.state.phase is not Phase.HALTED:
        return 0
    with contextlib.suppress(OSError):
        print(f"{paths.typed}: {view.state.reason}", file=sys.stderr)
    return 1


def _follow(view: StudyView, progress: Progress, opening: list[str], over: threading.Event) -> None:
    _say(filter(None, opening))
    last = False
    while not last:
        last = over.wait(_POLL_SECONDS)
        with contextlib.suppress(StudyError):
            _say(progress.lines(view.refresh()))
    _say(["", *closing_lines(view)])


def _say(lines: Iterable[str]) -> None:
    try:
        print("".join(f"{line}\n" for line in lines), end="", flush=True)
    except OSError:  # nobody is reading any more, and the study goes on
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
