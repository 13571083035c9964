"""Hosting an engine: starting the study or attaching to it, and taking over when its engine has gone."""

import contextlib
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from lzy_tui.engine import standby
from lzy_tui.engine.control import Control
from lzy_tui.engine.request import Request, revise
from lzy_tui.running.detached import ERROR_LOG, detach
from lzy_tui.running.keepers import Keepers
from lzy_tui.running.runners import check_runner
from lzy_tui.study.checkpoint import read_checkpoint
from lzy_tui.study.lock import StudyLock
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.plan import Plan
from lzy_tui.study.state import OVER, Phase, State
from lzy_tui.study.store import Changes, NotStarted, Store, StoreUnavailable
lazy from lzy_tui.engine.engine import Engine  # slow to import, and a screen that attaches does without

_POLL_SECONDS = 0.3


class Host:
    def __init__(self, paths: StudyPaths) -> None:
        self._paths, self._lock = paths, StudyLock(paths)
        self._engine: Engine | None = None
        self._leaving = threading.Event()
        self._stopping = False

    @property
    def hosting(self) -> bool:
        """The engine is in this process."""
        return self._engine is not None

    @property
    def loaded(self) -> Changes | None:
        """What the engine in this process has read, so that a view need not read and hold it a second time."""
        return self._engine.loaded if self._engine else None

    def check(self, request: Request) -> None:
        """Raises InputError (NoCommand among them) if the study could not start. Creates nothing."""
        if not self._lock.holder():
            check_runner(revise(self._paths, self._stored("plan", Plan), request, starting=True).settings)
        if request.checkpoint:
            read_checkpoint(Path(request.checkpoint))

    def open(self, request: Request) -> str:
        """Start the study, or hand the request to the engine that runs it. Returns what the user should be told."""
        self.check(request)
        self._paths.create()
        while not self._take(request):
            # An engine that lingers after the end is always asked: it has not been looking at the code.
            if not (request.options or request.reuse or request.checkpoint or request.assume or self.study_is_over()):
                if self._lock.holder() and self._stored("plan", Plan):
                    return ""
            elif (said := Control(self._paths).hand_over(request)) is not None:
                return said
            time.sleep(0.05)
        assert self._engine
        return self._engine.said

    def resume_unattended(self) -> None:
        """Start the study as `open` would, and leave it to a standby."""
        self.open(Request())
        self.leave()
        self.run_engine(linger=True)
        Control(self._paths).await_engine()
        Control(self._paths).resume()

    def take_over(self, ended_too: bool = False) -> bool:
        """Become the engine of a study that has none, unless the study is over."""

        def wanted() -> bool:
            return (phase := self._phase()) not in OVER or (ended_too and phase is Phase.ENDED)

        # Asked twice, since the last engine may have ended the study between our look and our lock.
        return not self._lock.holder() and wanted() and self._take(None, wanted)

    def study_is_over(self) -> bool:
        return self._phase() in OVER

    def run_engine(self, linger: bool) -> None:
        """Run the engine that `open` or `take_over` got, if one did."""
        if not (engine := self._engine):
            return
        try:
            with self._standby() if linger else contextlib.nullcontext():
                if self._stopping:
                    engine.stop()
                if self._leaving.is_set():
                    engine.leave()
                engine.run(linger)
        finally:
            self._engine = None
            self._lock.release()

    def serve_screen(self) -> None:
        """After `open`, on a screen's worker thread, until `leave`. Whenever the study needs an engine, be it."""
        while True:
            self.run_engine(linger=True)
            if self._leaving.wait(_POLL_SECONDS):
                return self.run_engine(linger=True)
            if not self._engine:
                with contextlib.suppress(StoreUnavailable):
                    self.take_over(ended_too=True)

    def serve_headless(self) -> None:
        """After `open`, until the study is over or a signal says to stop."""
        while not self._engine and not self._stopping and not self.take_over():
            if self.study_is_over():
                return
            time.sleep(_POLL_SECONDS)
        self.run_engine(linger=False)

    def leave(self) -> None:
        """End `serve_screen`. A study that is not over goes on under the standby. Safe from any thread."""
        self._leaving.set()
        if engine := self._engine:
            engine.leave()

    def heed_signals(self) -> None:
        """For a process without a screen: outlast the terminal, and stop cleanly on Ctrl-C or TERM."""

        def stop(*_: object) -> None:
            self._stopping = True
            if engine := self._engine:
                engine.stop()

        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)

    def release_signals(self) -> None:
        """There is nothing left to stop cleanly, and a frozen terminal must not make the process unkillable."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def _take(self, request: Request | None, wanted: Callable[[], bool] = lambda: True) -> bool:
        if not self._lock.acquire():
            return False
        keepers = Keepers(self._paths.folder)
        try:
            if wanted():
                if (self._stored("state", State) or State()).phase is not Phase.ENDED:
                    with contextlib.suppress(OSError):  # the first trial tries again
                        keepers.warm_up()
                self._engine = Engine(self._paths, self._lock, request, keepers=keepers)
        finally:
            if not self._engine:
                keepers.close()
                self._lock.release()
        return self.hosting

    def _stored[T](self, key: str, kind: type[T]) -> T | None:
        try:
            return Store(self._paths).read(trials=False).get(key, kind)
        except NotStarted:
            return None

    def _phase(self) -> Phase:
        state = self._stored("state", State)
        return state.phase if state else Phase.RUNNING if self._lock.holder() else Phase.STOPPED

    @contextlib.contextmanager
    def _standby(self) -> Iterator[None]:
        """The standby wakes when its pipe closes: at the end of this block, or when this process dies."""
        engine, log = self._engine, self._paths.folder / ERROR_LOG
        process = detach("lzy_tui.engine.standby", str(self._paths.scope), stdin=subprocess.PIPE, errors=log)
        assert engine and process.stdin
        with contextlib.suppress(BrokenPipeError), process.stdin as pipe:
            yield
            if engine.state.phase in OVER:
                pipe.write(standby.DISMISSAL)
