"""Random faults against a real study, checked against the ledger that the trial program keeps itself."""

import contextlib
import os
import random
import subprocess
import sys
import termios
import time
from collections import Counter

import psutil

from lzy_tui.study.lock import StudyLock
from tests.lab import LZY, TRAIN, until

# Python's start-up makes the terminal its controlling one, so that closing the other end is a true hang-up.
_LOGIN = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"


class Chaos:
    def __init__(self, lab, seed, strategy):
        self.lab, self.draw, self.strategy = lab, random.Random(seed), strategy
        self.screens = []
        self.faults = Counter()
        self.ys = [1, 2, 3]
        self.save_scope()

    def save_scope(self):
        self.lab.scope(f"x,@int 1 2000\ny,{','.join(map(str, self.ys))}\nsleep,0.05,0.3,0.9\n")

    def run(self, count):
        options = ["-pc", "4", "--no-early-stop", "--max-trials", "1000000"]
        self.lab.start(*options, command=TRAIN, strategy=self.strategy)
        until(lambda: self.lab.ledger("start"))
        menu = [self.attach, self.hang_up, self.kill_screen, self.kill_engine, self.edit, self.bad_edit, self.pause]
        while self.faults.total() < count:
            self.draw.shuffle(menu)
            for fault in menu[: count - self.faults.total()]:
                fault()
                self.faults[fault.__name__] += 1
                self.pass_time(self.draw.uniform(0, 0.5))

    def pass_time(self, seconds):
        """Every other screen is never read, which is a frozen link."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for process, terminal in self.screens:
                with contextlib.suppress(OSError):
                    if process.pid % 2:
                        os.read(terminal, 1 << 16)
            time.sleep(0.02)

    def attach(self):
        if len(self.screens) > 2:
            self.hang_up()
        ours, theirs = os.openpty()
        termios.tcsetwinsize(ours, (35, 120))
        os.set_blocking(ours, False)
        command = [sys.executable, "-S", "-c", _LOGIN, LZY, "scope.config"]
        process = subprocess.Popen(command, cwd=self.lab.folder, env=self.lab.env | {"TERM": "xterm"}, stdin=theirs)
        os.close(theirs)
        self.screens.append((process, ours))

    def pick_screen(self):
        """The one that runs the engine, if one does."""
        if not self.screens:
            self.attach()
            self.pass_time(self.draw.uniform(0, 1.5))
        engine = StudyLock(self.lab.paths).holder()
        hosting = [screen for screen in self.screens if engine and screen[0].pid == engine.pid]
        self.screens.remove(screen := self.draw.choice(hosting or self.screens))
        return screen

    def hang_up(self):
        process, terminal = self.pick_screen()
        os.close(terminal)
        process.wait(30)

    def kill_screen(self):
        process, terminal = self.pick_screen()
        process.kill()
        process.wait()
        os.close(terminal)

    def kill_engine(self):
        engine = StudyLock(self.lab.paths).holder()
        for process in self.lab.processes():
            with contextlib.suppress(psutil.Error):
                if engine and process.pid == engine.pid:
                    process.kill()
        self.pass_time(self.draw.uniform(0, 0.5))
        self.save_scope()
        if self.draw.random() < 0.5:
            self.attach()
        elif not StudyLock(self.lab.paths).holder():
            self.lab.start(command=None)

    def edit(self):
        self.ys = self.draw.sample(range(1, 7), self.draw.randint(2, 4))
        self.save_scope()

    def bad_edit(self):
        self.lab.scope("x,@int 1 2000\ny")
        self.pass_time(self.draw.uniform(0, 0.8))
        self.save_scope()

    def pause(self):
        self.lab.do("pause", *self.draw.choice([[], ["--freeze"]]))
        if self.draw.random() < 0.3:
            self.kill_engine()
        self.lab.do("resume")

    def finish(self):
        """Let the study end, and return what went wrong."""
        lab = self.lab
        while self.screens:
            self.hang_up()
        lab.lzy("scope.config", "--max-trials", str(len(lab.trials()) + 4))
        with contextlib.suppress(AssertionError):
            until(lambda: not lab.processes(), 30)
        stored = {",".join(f"{k}={v}" for k, v in sorted(t["values"].items())): t for t in lab.collect("--all")}
        ended = {key for _, _, key in lab.ledger("end")}
        done = {key: trial for key, trial in stored.items() if trial["status"] == "done"}

        def true_score(values):
            return round(int(values["x"]) / 10 + int(values["y"]) / 100, 6)

        return len(done), {
            "lost": sorted((ended | lab.starts().keys()) - done.keys()),
            "wrong": [key for key, t in done.items() if key not in ended or t["score"] != true_score(t["values"])],
            "run twice": [key for key, count in lab.starts().items() if count > 1],
            "orphans": [process.cmdline() for process in lab.processes()],
        }
