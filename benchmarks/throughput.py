"""Instant trials a second, beside Optuna with its journal file:  python -m benchmarks.throughput

Both draw at random from the same scope and run the same `echo` through `sh` in 8 slots. Each is timed as a whole
command, start-up included, and the two take turns. Needs `pip install optuna`.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.lab import LZY, Lab

NAMES = [f"p{n}" for n in range(6)]
ARGUMENTS = " ".join(f"{{{name}}}" for name in NAMES) + " laozhongyi_0.{p0}{p1}"
PEER = str(Path(__file__).with_name("optuna_peer.py").resolve())


def rate(tuner: str, trials: int, program: str, root: str) -> float:
    trial, folder = f"{program} {ARGUMENTS}", tempfile.mkdtemp(dir=root)
    lab = Lab(Path(folder))
    lab.scope("".join(f"{name},@int 0 9\n" for name in NAMES))
    ours = [LZY, "scope.config", "-c", trial, "-strategy", "random", "-pc", "8", "--max-trials", str(trials)]
    command = ours if tuner == "lzy-tui" else [sys.executable, PEER, "scope.config", trial, f"--trials={trials}"]
    began = time.perf_counter()
    said = subprocess.run(command, cwd=folder, env=lab.env, stdout=subprocess.PIPE, check=True, text=True).stdout
    seconds = time.perf_counter() - began
    assert (len(lab.trials("done")) if tuner == "lzy-tui" else len(said.splitlines())) == trials
    return trials / seconds


def compare(tuners: list[str], trials: int, rounds: int, program: str, root: str) -> str:
    rates = [[rate(tuner, trials, program, root) for tuner in tuners] for _ in range(rounds)]
    medians = [statistics.median(column) for column in zip(*rates, strict=True)]
    figures = "  ".join(f"{tuner} {median:.0f}/s" for tuner, median in zip(tuners, medians, strict=True))
    return f"{trials:6} trials  {figures}" + (f"  {medians[0] / medians[1]:.1f}x" if medians[1:] else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, nargs="+", default=[200, 2000, 20_000])
    parser.add_argument("--peer-up-to", type=int, default=2000, help="Optuna slows as a study grows")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--program", default="echo", help="/bin/echo costs a second process")
    options = parser.parse_args()
    # Nothing is deleted between runs: ext4 without a journal makes files slowly for minutes after many were removed.
    with tempfile.TemporaryDirectory() as root:
        for trials in options.trials:
            tuners = ["lzy-tui", "optuna"] if trials <= options.peer_up_to else ["lzy-tui"]
            print(compare(tuners, trials, options.rounds, options.program, root), flush=True)


if __name__ == "__main__":
    main()
