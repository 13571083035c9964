"""How quick and how light the screen is: the installed command in a real pty of 200x50. Linux only.

From the root of a checkout: python -m benchmarks.screen [SCENE ...]
"""

import os
import random
import re
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from lzy_tui.study.curve import Curve
from lzy_tui.study.store import Store
from lzy_tui.study.trial import Status, trial_id
from tests.lab import LZY, PYTHON, Lab, until
from tests.ui.terminal import Terminal

SIZE = (200, 50)
SECONDS = 20
FLOOD = """
import itertools, math, os, sys, time
rate, began = int(sys.argv[1]), time.monotonic()
print("laozhongyi_0.1")
for tick in itertools.count(1):
    lines = range(tick * rate // 50, (tick + 1) * rate // 50)
    form = "step {:7} loss \\x1b[36m{:.6f}\\x1b[0m lr 0.00100 grad {}\\n"
    sys.stdout.write("".join(form.format(n, 1 / math.log(n + 3), n % 977) for n in lines))
    if rate and tick % 100 == 0:
        print(f"laozhongyi_{1 - 1 / math.log(tick):.5f}")
    time.sleep(max(0, began + tick / 50 - time.monotonic()) if rate else 1000)
"""
# Each key, with what the screen sends only once it has answered it.
TOUR = [
    ("right", "┏ 2 "),
    ("end", "┏ (8|64) "),
    ("left", "┏ (7|63) "),
    ("home", "┏ 1 "),
    ("enter", "┏ Log"),
    ("z", "(━){150}"),
    ("z", "╭ Curve"),
    ("2", "(?s)┏ Trials.* 1/"),
    ("down", " [2-9]/"),
    ("home", " 1/"),
    ("3", "┏ Values"),
    ("right", "┗ p0=2"),
    ("left", "┗ p0=1"),
    ("4", "┏ Best so far"),
    ("5", "┏ Slots"),
    ("1", "┏ 1 "),
    ("x", "Cancel"),
    ("c", "1 Live"),
]
_ESCAPE = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")


class Screen(Terminal):
    def __init__(self, lab, *options):
        began = time.perf_counter()
        super().__init__([LZY, "scope.config", *options], lab.folder, lab.env, SIZE, controlling=False)
        self.await_text("╭ Values")
        self.first_frame = time.perf_counter() - began, self.loop_seconds()

    def loop_seconds(self):
        """The CPU time of the event loop's thread, which other work on the machine hardly changes."""
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def await_text(self, pattern):
        seen, deadline = b"", time.monotonic() + 60
        while not re.search(pattern.encode(), _ESCAPE.sub(b"", seen)):
            assert time.monotonic() < deadline, f"no {pattern!r} in:\n{self.text()}"
            seen += self.read(1)

    def answer(self, key, pattern):
        """Seconds on the clock, and of the event loop's CPU time."""
        began, cpu = time.perf_counter(), self.loop_seconds()
        self.press(key)
        self.await_text(pattern)
        return time.perf_counter() - began, self.loop_seconds() - cpu

    def keys(self, rounds=8):
        answers = []
        for key, pattern in TOUR * rounds:
            self.drain(random.uniform(0.1, 0.2))
            answers.append(self.answer(key, pattern))
        clock, cpu = ([1000 * seconds for seconds in column] for column in zip(*answers, strict=True))
        p95 = [statistics.quantiles(each, n=20)[-1] for each in (clock, cpu)]
        return f"median {statistics.median(clock):.0f} ms, 95th percentile {p95[0]:.0f} ms ({p95[1]:.0f} ms of CPU)"

    def cost(self, seconds=SECONDS):
        """Of the whole process: the screen, its threads and the engine."""
        process = psutil.Process(self.process.pid)
        self.drain(4)
        cpu, sent, memory = sum(process.cpu_times()[:2]), len(self.output), process.memory_info().rss
        self.drain(seconds)
        share, rate = (sum(process.cpu_times()[:2]) - cpu) / seconds, (len(self.output) - sent) / seconds
        after = process.memory_info().rss
        return f"{share:.1%} of a core, {rate / 1e3:.1f} kB/s, {memory / 1e6:.0f} → {after / 1e6:.0f} MB"


def options(lab, rate, slots=8, names=6):
    lab.write("flood.py", FLOOD)
    lab.scope("".join(f"p{n},1,2,3,4,5,6,7,8\n" for n in range(names)))
    return "-c", f"{PYTHON} flood.py {rate} {{}}", "-pc", str(slots), "-strategy", "random", "--gpus", "none"


def first_frame(lab, *given, stop=True):
    """The median of five."""
    frames = []
    for _ in range(5):
        with closing(Screen(lab, *given)) as screen:
            frames.append(screen.first_frame)
            if stop:
                lab.do("stop")
    clock, cpu = map(statistics.median, zip(*frames, strict=True))
    return f"{clock:.2f} s ({cpu:.2f} s of CPU)"


def flood(lab):
    """8 programs that print 1,000 lines a second each."""
    yield "first frame", first_frame(lab, *options(lab, 1000))
    with closing(Screen(lab)) as screen:
        yield "cost", screen.cost()
        yield "keys", screen.keys()
        yield "cost after the keys", screen.cost(3 * SECONDS)


def quiet(lab):
    """8 programs that print nothing, and then a study that has ended."""
    with closing(Screen(lab, *options(lab, 0), "--max-trials", "8")) as screen:
        yield "cost in their first minute", screen.cost()
        screen.drain(40)
        yield "cost after it", screen.cost()
        for trial in lab.scoring(8):
            lab.do("kill", trial.short)
        screen.await_text("Leaders")
        yield "cost when nothing changes", screen.cost()


def large(lab):
    """The flood, in a study of 20,000 trials with 40 parameters."""
    given = options(lab, 1000, names=40)
    engine = lab.start(*given, command=None)
    model = lab.scoring(8)[0]
    lab.do("stop")
    engine.wait()
    trials, rng = [], random.Random(0)
    for number in range(9, 20_009):
        values = tuple(rng.choices("12345678", k=40))
        score = sum(int(value) / (at + 1) for at, value in enumerate(values)) / 40
        curve = Curve.of((step, step, score * step / 10) for step in range(1, 11))
        id_ = trial_id(model.version, zip(model.names, values, strict=True), 0)
        trial = model._replace(number=number, id=id_, values=values, status=Status.DONE, curve=curve, seconds=10.0)
        trials.append(trial._replace(last=score, high=score, low=score / 10, started=model.started + number))
    with closing(Store(lab.paths)) as store:
        store.open_for_writing()
        store.write({}, trials)
    yield "first frame, starting the engine", first_frame(lab)
    with closing(Screen(lab)) as screen:
        yield "cost with the engine", screen.cost()
        yield "keys with the engine", screen.keys()
    until(lambda: (view := lab.view()).engine and view.engine.pid != screen.process.pid)
    time.sleep(3)
    yield "first frame, attaching", first_frame(lab, stop=False)
    with closing(Screen(lab)) as screen:
        yield "cost, attached", screen.cost()


def log(lab):
    """A log of 1 GB."""
    with closing(Screen(lab, *options(lab, 0, slots=1))) as screen:
        with lab.paths.attempt(lab.scoring(1)[0]).log.open("ab") as file:
            for _ in range(1000):
                file.write(b"step 1234567 loss 0.123456 lr 0.00100 grad 123456\n" * 20_000)
            file.write(b"the last line\n")
        screen.drain(2)
        for label, key, pattern in (
            ("open", "enter", "(?s)┏ Log.*the last line"),
            ("to its start", "home", "laozhongyi_"),
        ):
            clock, cpu = screen.answer(key, pattern)
            yield label, f"{1000 * clock:.0f} ms ({1000 * cpu:.0f} ms of CPU)"
        screen.answer("/", "Search the log")
        screen.answer("last line", "line")
        yield "search through all of it", f"{screen.answer('enter', '100%')[0]:.1f} s"


def slots(lab):
    """64 slots, whose programs print 50 lines a second each."""
    with closing(Screen(lab, *options(lab, 50, slots=64))) as screen:
        lab.scoring(64)
        yield "cost", screen.cost()
        yield "keys", screen.keys()


SCENES = {scene.__name__: scene for scene in (flood, quiet, large, log, slots)}

if __name__ == "__main__":
    for name in sys.argv[1:] or SCENES:
        print(f"{name}: {SCENES[name].__doc__}")
        with tempfile.TemporaryDirectory() as folder, closing(Lab(Path(folder))) as study:
            for measure, figure in SCENES[name](study):
                print(f"  {measure:34} {figure}   [load {os.getloadavg()[0]:.1f}]", flush=True)
