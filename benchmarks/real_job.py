"""examples/c, tuned for real by lzy-tui and by Optuna in equal time:  python -m benchmarks.real_job

Each tuner has the machine to itself, in turn. The clock starts at its first trial, and only trials that ran to their
end count. Needs `pip install optuna torch scipy`, a C compiler and `stdbuf`.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.throughput import PEER
from tests.lab import Lab

EXAMPLE = Path(__file__).parent.parent / "examples" / "c"
PEERS = {
    "Optuna TPE": ["--sampler=TPESampler"],
    "Optuna TPE, median pruner": ["--sampler=TPESampler", "--pruner=MedianPruner"],
    "Optuna GP": ["--sampler=GPSampler"],
}
SHARES = (0.25, 0.5, 1.0)


def results(tuner: str, seed: int, seconds: float, slots: int) -> list[tuple[float, float]]:
    """When each trial ended, and its accuracy."""
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        shutil.copy(EXAMPLE / "scope.config", folder)
        subprocess.run(["cc", "-O2", "-o", "train", EXAMPLE / "train.c", "-lm"], cwd=folder, check=True)
        if tuner not in PEERS:
            limits = ["-pc", str(slots), "--budget", f"{seconds + 1}s", "--seed", str(seed)]
            lab.run(*limits, command="./train {}", strategy="auto")
            began = min(trial.started for trial in lab.trials())
            return [(trial.updated - began, trial.last) for trial in lab.trials("done")]
        limits = [f"--slots={slots}", f"--seconds={seconds}", f"--seed={seed}"]
        command = [sys.executable, PEER, "scope.config", "exec stdbuf -oL ./train {}", *limits, *PEERS[tuner]]
        said = subprocess.run(command, cwd=folder, env=lab.env, capture_output=True, check=True, text=True).stdout
        return [(float(when), float(score)) for when, score in map(str.split, said.splitlines())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--slots", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=6)
    options = parser.parse_args()
    errors: dict[str, list[list[float]]] = {tuner: [] for tuner in ("lzy-tui", *PEERS)}
    for seed in range(options.seeds):
        for tuner, runs in errors.items():
            found = results(tuner, seed, options.seconds, options.slots)
            best = [max((s for when, s in found if when <= share * options.seconds), default=0.5) for share in SHARES]
            runs.append([100 * (1 - accuracy) for accuracy in best])
            print(f"seed {seed} {tuner}: {len(found)} finished, {[round(e, 2) for e in runs[-1]]}", file=sys.stderr)
    print("| median error (range), % |", " | ".join(f"at {share * options.seconds:g} s" for share in SHARES), "|")
    print("|---|" + "---:|" * len(SHARES))
    for tuner, runs in errors.items():
        cells = (f"{statistics.median(c):.2f} ({min(c):.1f}–{max(c):.1f})" for c in zip(*runs, strict=True))
        print(f"| {tuner} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
