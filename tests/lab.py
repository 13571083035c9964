"""A folder with a study in it, driven through the installed command as a user would."""

import contextlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import psutil

from lzy_tui.report.export import export
from lzy_tui.report.view import StudyView, snapshot
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.store import NotStarted

LZY = str(Path(sys.executable).with_name("lzy-tui"))
PYTHON = f"{shlex.quote(sys.executable)} -S"
TRAIN = f"{PYTHON} trainer.py {{}}"
_UNSET = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "CUDA_VISIBLE_DEVICES", "NO_COLOR")


def until(condition, seconds=60):
    """The first true value of `condition()`. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Lab:
    def __init__(self, folder):
        self.folder = folder
        self.paths = StudyPaths.of(folder / "scope.config")
        self.env = {k: v for k, v in os.environ.items() if k not in _UNSET and not k.endswith("_THREADS")}
        # The marker is how `close` knows the processes that this lab started, however far they have detached.
        self.env |= {"LZY_TEST_LAB": str(folder), "TMPDIR": str(folder)}
        self._started = []
        shutil.copy(Path(__file__).with_name("trainer.py"), folder)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def scope(self, text):
        self.write("scope.config", text)

    def lzy(self, *arguments, code=0, env=None, cwd=None):
        done = subprocess.run(
            [LZY, *arguments],
            cwd=cwd or self.folder,
            env=self.env | (env or {}),
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def run(self, *options, command=TRAIN, strategy="grid", **how):
        """A headless study, to its end."""
        return self.lzy("scope.config", "-c", command, "-strategy", strategy, *options, **how)

    def start(self, *options, command=TRAIN, strategy="grid", env=None):
        """A headless study in the background. Its output goes to `self.output()`."""
        given = ["-c", command, "-strategy", strategy] if command else []
        with (self.folder / "output.txt").open("a") as output:
            process = subprocess.Popen(
                [LZY, "scope.config", *given, *options],
                cwd=self.folder,
                env=self.env | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._started.append(process)
        return process

    def output(self):
        return (self.folder / "output.txt").read_text()

    def do(self, verb, *arguments, **how):
        return self.lzy(verb, "scope.config", *arguments, **how).stdout

    def collect(self, *options):
        """What `collect --format json` prints, without the cost of starting the command."""
        return json.loads(export(snapshot(self.paths), "json", history="--all" in options))

    def view(self):
        """The study as the store has it, read in this process; None before there is one."""
        with contextlib.suppress(NotStarted):
            return StudyView(self.paths)

    def trials(self, *statuses):
        view = self.view()
        return [t for t in view.ledger.trials() if not statuses or t.status in statuses] if view else []

    def scoring(self, count):
        """Wait until exactly `count` trials are in slots, each with a first score."""

        def ready():
            live = self.trials("running", "paused")
            return len(live) == count and all(trial.last is not None for trial in live) and live

        return until(ready)

    def ledger(self, event):
        """(pid, seed, values) for each time that the trainer noted `event`."""
        path = self.folder / "ledger"
        rows = [line.split("\t") for line in path.read_text().splitlines()] if path.exists() else []
        return [(int(pid), int(seed), key) for kind, pid, seed, key in rows if kind == event]

    def starts(self):
        return Counter(key for _, _, key in self.ledger("start"))

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process.environ().get("LZY_TEST_LAB") == str(self.folder) and process.pid != os.getpid():
                    found.append(process)
        return found

    def close(self):
        while found := self.processes():
            for process in found:
                with contextlib.suppress(psutil.Error):
                    process.kill()
            time.sleep(0.02)
        for process in self._started:
            process.wait()
