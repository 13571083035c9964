"""Opening the screen, and leaving the study and the terminal in order however the screen ends."""

import contextlib
import gc
import os
import shlex
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator

from lzy_tui.engine.host import Host
from lzy_tui.engine.request import NoCommand, Request
from lzy_tui.report.harmless import harmless
from lzy_tui.report.status import status_lines
from lzy_tui.report.summary import closing_lines
from lzy_tui.report.view import StudyView
from lzy_tui.study.errors import StudyError
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.state import OVER, Phase
lazy from lzy_tui.ui.app import Tuner
lazy from lzy_tui.ui.first.form import FirstStart
lazy from lzy_tui.ui.session import Session

_WATCH_SECONDS = 0.5
_GRACE_SECONDS = 3.0


def run_screen(paths: StudyPaths, request: Request) -> int:
    """Returns the exit code."""
    _end_with_the_terminal()
    host = Host(paths)
    try:
        host.check(request)
    except NoCommand:
        if not (filled := _shown(FirstStart(paths, request).run)):
            raise
        request = filled
    with _uncollected():
        greeting = host.open(request) or ("" if host.hosting else "Attached to the running study.")
        app = Tuner(Session(host, StudyView(paths, host.loaded)), greeting)
    # The engine and the chores share the interpreter with the keys, which should not wait 5 ms for each turn.
    sys.setswitchinterval(0.001)
    _leave_on_term(lambda: app.call_later(app.exit))
    try:
        failure = _shown(app.run)
        with contextlib.suppress(StudyError):
            app.session.view.refresh()
    finally:
        app.hand_over()
    if failure:
        raise failure
    text = "\n".join(_farewell(app.session.view))
    print(harmless(text.encode(errors="replace")).decode())
    return 1 if app.return_code or app.session.view.state.phase is Phase.HALTED else 0


def _shown[T](run: Callable[[], T]) -> T:
    """Textual draws on stderr, which the user may have sent to a file."""
    errors = os.dup(2)
    os.dup2(1, 2)
    try:
        return run()
    finally:
        os.dup2(errors, 2)
        os.close(errors)


def _farewell(view: StudyView) -> list[str]:
    again = f"lzy-tui {shlex.quote(view.paths.typed)}"
    if view.state.phase in OVER:
        return [*closing_lines(view), "", f"To {'look again' if view.state.phase is Phase.ENDED else 'go on'}: {again}"]
    stop = f"lzy-tui stop {shlex.quote(view.paths.typed)}"
    return [*status_lines(view.glance()), "", f"The study goes on. To come back: {again}", f"To stop it: {stop}"]


@contextlib.contextmanager
def _uncollected() -> Iterator[None]:
    """What is loaded here stays: passes of the collector over it would only delay the first frame, and later a key."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _end_with_the_terminal() -> None:
    """Textual spins on a terminal that has gone. The standby carries the study on, so just die."""

    def watch() -> None:
        while os.isatty(0):
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    threading.Thread(target=watch, name="terminal watch", daemon=True).start()


def _leave_on_term(leave_app: Callable[[], object]) -> None:
    """Give the terminal back as it was, but do not count on it: a frozen link blocks the event loop."""

    def leave(*_: object) -> None:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, _GRACE_SECONDS)
        threading.Thread(target=leave_app, daemon=True).start()

    signal.signal(signal.SIGTERM, leave)
