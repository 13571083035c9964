"""Telling a study what to do, from a screen or a subcommand, whether or not an engine runs it."""

import os
import shutil
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lzy_tui.engine.request import Request
from lzy_tui.study.attempt import Orders
from lzy_tui.study.errors import StudyError
from lzy_tui.study.ledger import Ledger
from lzy_tui.study.lock import StudyLock
from lzy_tui.study.mailbox import Command, Mailbox
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.store import NotStarted, Store
from lzy_tui.study.trial import Status, Trial
lazy from lzy_tui.engine.engine import Engine  # slow to import, and seldom needed

_ANSWER_SECONDS = 20.0
_URGENT_SECONDS = 3.0
"""After this long, `kill` and `stop` go straight to the keepers."""
_STOP_SECONDS = 30.0
HEAT_FACTOR = 2.0


class Unanswered(StudyError):
    pass


class Control:
    """Each method waits for the engine's answer and returns it, or raises StudyError. Keep them off an event loop."""

    def __init__(self, paths: StudyPaths) -> None:
        self._paths, self._lock = paths, StudyLock(paths)

    def pause(self, freeze: bool = False) -> str:
        """Hold new trials back and, to `freeze`, stop the running ones in their tracks too."""
        return self._send("freeze" if freeze else "pause")

    def resume(self) -> str:
        """Also tries a program that is on hold again at once."""
        return self._send("resume")

    def stop(self) -> str:
        """Returns when the trials have ended and the engine has gone."""
        holder = self._lock.holder()
        try:
            self._send("stop", patience=_URGENT_SECONDS)
        except Unanswered:
            for trial in Store(self._paths).attempts(live=True):
                self._paths.attempt(trial).order(Orders(end=Status.INTERRUPTED))
            return "The engine does not answer, so its trials were told to end directly. It stops when it wakes."
        _wait(lambda: not holder or not (now := self._lock.holder()) or now.run != holder.run, _STOP_SECONDS)
        return f"Stopped. To go on: lzy-tui {self._paths.typed}"

    def kill(self, trial: Trial) -> str:
        try:
            return self._send("kill", patience=_URGENT_SECONDS, number=trial.number)
        except Unanswered:
            self._paths.attempt(trial).order(Orders(end=Status.KILLED))
            return f"The engine does not answer, so {trial.short} was told to end directly."

    def freeze(self, trial: Trial, frozen: bool) -> str:
        return self._send("hold", number=trial.number, frozen=frozen)

    def retry(self, trial: Trial | None) -> str:
        """None is every trial that failed, or ended without a score."""
        return self._send("retry", number=trial and trial.number)

    def queue(self, values: dict[str, str], contender: str) -> str:
        """The values must be in the contender's scope."""
        return self._send("queue", values=values, contender=contender)

    def heat(self, warmer: bool) -> str:
        return self._send("heat", factor=HEAT_FACTOR if warmer else 1 / HEAT_FACTOR)

    def weigh(self, contender: str, weight: float) -> str:
        return self._send("weigh", contender=contender, weight=weight)

    def drain(self, gpu: str, drained: bool) -> str:
        return self._send("drain", gpu=gpu, drained=drained)

    def reuse(self) -> str:
        return self._send("reuse")

    def assume(self, name: str, value: str) -> str:
        return self._send("assume", name=name, value=value)

    def configure(self, **options: Any) -> str:
        """Apply and save checked settings, by name, and take the scope file as it is now."""
        return self._send("configure", request=asdict(Request(options)))

    def await_engine(self) -> bool:
        """Give a standby the moment that it needs to take over. Returns whether an engine runs the study."""
        return _wait(lambda: bool(self._lock.holder()), _URGENT_SECONDS)

    def hand_over(self, request: Request) -> str | None:
        """Give a request to the running engine. None if there is none."""
        return self._post(Command("configure", {"request": asdict(request)}), _ANSWER_SECONDS)

    def clean(self, ledger: Ledger, keep: int) -> str:
        """Delete the own files (`{dir}`) of all ended trials but the best `keep` configurations'. Logs stay."""
        best = list(dict.fromkeys([*ledger.confirmed(), *ledger.leaders(keep)]))[:keep]
        kept = {trial.id for entry in best for trial in entry.trials.values()}
        # Just after an edit few results are current, and the best from before it make up the number.
        worth = {t: ledger.goal.sign * s for t in ledger.history() if (s := ledger.goal.score(t)) is not None}
        newest = {ledger.lineage.resolve(trial.version): trial.number for trial in worth}
        earlier = sorted(worth, key=lambda t: (newest[ledger.lineage.resolve(t.version)], worth[t]), reverse=True)
        kept |= {trial.id for trial in earlier[: keep - len(best)]}
        freed = count = 0
        for trial in ledger.attempts.values():
            if (
                not trial.live
                and trial.id not in kept
                and (size := _empty(self._paths.attempt(trial).files)) is not None
            ):
                freed, count = freed + size, count + 1
        return f"Freed {freed / 1e6:,.1f} MB from {count:,} trials. Every log, config and score is kept."

    def _send(self, verb: str, patience: float = _ANSWER_SECONDS, **arguments: Any) -> str:
        command = Command(verb, arguments)
        if not self._paths.folder.exists():
            raise NotStarted(self._paths)
        while (said := self._post(command, patience)) is None:
            if self._lock.acquire():
                try:
                    said = Engine(self._paths, self._lock, None, errand=True).errand(command)
                finally:
                    self._lock.release()
                return (
                    said
                    if verb in ("kill", "stop", "pause", "freeze")
                    else f"{said} To run the study: lzy-tui {self._paths.typed}"
                )
            time.sleep(0.02)
        return said

    def _post(self, command: Command, patience: float) -> str | None:
        """None if no engine took the command, which is then void."""
        if not _wait(lambda: not (holder := self._lock.holder()) or bool(holder.run), 1):
            raise Unanswered(self._paths.typed, "the engine has no heartbeat", "free some disk space")
        if not (holder := self._lock.holder()):
            return None
        mailbox, deadline = Mailbox(self._paths, holder.run), time.monotonic() + patience
        try:
            letter = mailbox.post(command)
        except OSError as error:
            problem = f"the command cannot be posted ({error.strerror})"
            raise Unanswered(self._paths.typed, problem, "free some disk space, or check who owns .lzy") from None
        while time.monotonic() < deadline:
            time.sleep(0.01)
            now = self._lock.holder()
            if answer := mailbox.answer_to(letter):
                return answer.unwrap()
            if not now or now.run not in (holder.run, ""):
                letter.unlink(missing_ok=True)
                return None
        problem = holder.trouble or f"the engine (process {holder.pid} on {holder.host}) does not answer"
        raise Unanswered(self._paths.typed, problem, "wait: the command holds for as long as that engine runs")


def _empty(folder: Path) -> int | None:
    """Delete a trial's own files. Returns their size, or None if there were none."""
    size = None
    for parent, folders, files in os.walk(folder) if not folder.is_symlink() else ():
        if folders or files:
            size = (size or 0) + sum(Path(parent, name).lstat().st_size for name in files)
            Path(parent).chmod(0o700)  # a copy of a read-only data set is read-only too
    if size is not None:
        shutil.rmtree(folder)
    return size


def _wait(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
