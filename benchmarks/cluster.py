"""How busy a cluster's slots stay with trials that only sleep:  python -m benchmarks.cluster

Each trial prints the clock when its program starts and ends, so all that the tuner and Dask add counts as idle.
The share is taken from the moment when every slot has had its first trial to the start of the last trial.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from tests.lab import Lab

COMMAND = "date +%s.%N; sleep {seconds}; date +%s.%N; echo laozhongyi_{copy}"
LENGTHS = 16
GOAL = 0.95


def measure(workers: int, slots: int, rounds: int, shortest: float, longest: float) -> tuple[float, float]:
    """The busy share, and the seconds from the command until the first trial."""
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        trials = slots * rounds
        lab.scope(f"copy,@int 1 {trials}\nseconds,@lin {shortest} {longest} {LENGTHS}\n")
        options = "--cluster", f"local:{workers}", "-pc", str(slots), "--max-trials", str(trials), "--gpus", "none"
        typed = time.time()
        try:
            assert lab.start(*options, command=COMMAND, strategy="random").wait() == 0, lab.output()
        finally:
            lab.close()
        logs = [lab.paths.attempt(trial).log.read_text().split() for trial in lab.trials("done")]
    assert len(logs) == trials
    spans = sorted((float(began), float(ended)) for began, ended, _ in logs)
    first, last = spans[slots - 1][0], spans[-1][0]
    busy = sum(max(0, min(ended, last) - max(began, first)) for began, ended in spans)
    return busy / (slots * (last - first)), spans[0][0] - typed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=4)
    parser.add_argument("--slots", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=6, help="trials for each slot")
    parser.add_argument("--seconds", type=float, nargs=2, default=[2, 6], metavar=("SHORTEST", "LONGEST"))
    options = parser.parse_args()
    busy, start = measure(options.workers, options.slots, options.rounds, *options.seconds)
    lengths = "{:g}-{:g} s".format(*options.seconds)
    print(
        f"{options.slots} slots, {options.workers} workers, {lengths}: {busy:.1%} busy; first trial after {start:.1f} s"
    )
    sys.exit(busy < GOAL)


if __name__ == "__main__":
    main()
