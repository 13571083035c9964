"""Does the real command agree with the simulator?  python -m benchmarks.search.replay TABLE.npz

`lzy-tui` tunes a program that plays the table back with scaled sleeps. One score a moment sooner changes every later
choice, so the two are compared as means over seeds, with standard errors.
"""

import argparse
import itertools
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks import contestant
from benchmarks.search.simulator import SLOTS, progress, simulate
from benchmarks.search.table import START_UP, Table
from tests.lab import PYTHON, Lab

ACTOR = Path(__file__).with_name("actor.py").resolve()
SHARES = (25, 50, 75, 100)


def script(table: Table, average: float) -> str:
    lines = []
    for row, values in enumerate(itertools.product(*table.scope.values())):
        pace = table.epoch_seconds(row) / table.average * average
        epochs = " ".join("-" if score is None else repr(score) for score in table.printed(row))
        lines.append(f"{','.join(values)} {START_UP * average} {pace} {epochs}\n")
    return "".join(lines)


def figures(table: Table, completed: list[tuple[float, int]], launched: int) -> list[float]:
    curve = progress(table, completed)
    return [*(curve[share - 1] for share in SHARES), launched, len(completed)]


def simulated(table: Table, seed: int) -> list[float]:
    tuner = contestant.auto(table.scope, table.minimize, SLOTS, seed)
    return figures(table, simulate(table, tuner), tuner.launched)


def real(table: Table, seed: int, average: float, played: Path) -> list[float]:
    budget = average * table.trainings / SLOTS
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        lab.scope("".join(f"{name},{','.join(values)}\n" for name, values in table.scope.items()))
        command = f"{PYTHON} {ACTOR} {played} " + " ".join(f"{{{name}}}" for name in table.scope)
        direction = "--minimize" if table.minimize else "--maximize"
        options = ["-pc", str(SLOTS), "--seed", str(seed), "--budget", f"{budget + 1}s", direction]
        study = lab.start(*options, command=command, strategy="auto")
        try:
            study.wait()
            trials = lab.trials()
        finally:
            lab.close()
    zero = trials[0].started
    ends = [((t.started + t.seconds - zero) / budget, table.row(t.config)) for t in trials if t.status == "done"]
    return figures(table, [end for end in ends if end[0] <= 1], sum(t.started - zero <= budget for t in trials))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--average", type=float, default=20, help="seconds that an average training takes")
    parser.add_argument("--share", type=float, default=0.5, help="how much of the table's budget to run")
    parser.add_argument("--together", type=int, default=4, help="studies that run side by side; they mostly sleep")
    options = parser.parse_args()
    table = Table(options.table)
    table.trainings *= options.share
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.together) as pool:
        played = Path(folder, "script")
        played.write_text(script(table, options.average))
        sides = {
            "simulator": [simulated(table, seed) for seed in range(options.seeds)],
            "real": list(pool.map(lambda seed: real(table, seed, options.average, played), range(options.seeds))),
        }
    labels = [*(f"log2 rank at {share}%" for share in SHARES), "trials launched", "trials completed"]
    print(f"{table.name:20}", *(f"{side:>14}" for side in sides))
    for column, label in enumerate(labels):
        samples = [np.array(runs)[:, column] for runs in sides.values()]
        print(f"{label:20}", *(f"{s.mean():8.1f} ± {s.std(ddof=1) / len(s) ** 0.5:3.1f}" for s in samples))


if __name__ == "__main__":
    main()
