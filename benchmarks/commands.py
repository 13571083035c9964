"""The time of every subcommand, on a small study and on large ones:  python -m benchmarks.commands"""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.studies import fill
from tests.lab import LZY, Lab, until

STUDIES = {"100 x 8": (100, 8, 10), "2,000 x 40": (2000, 40, 10), "20,000 x 40": (20_000, 40, 10)}
STUDIES["200 x 400"] = (200, 400, 100)
"""Trials, parameters, and values of each."""
_LOG_BYTES = 64_000_000


def measure(lab: Lab, *arguments: str, rounds: int) -> float:
    seconds = []
    for _ in range(rounds):
        began = time.perf_counter()
        subprocess.run([LZY, *arguments], cwd=lab.folder, env=lab.env, stdout=subprocess.DEVNULL, check=True)
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def figures(lab: Lab, rounds: int) -> Iterator[tuple[str, float]]:
    def timed(verb: str, *rest: str, rounds: int = rounds) -> float:
        return measure(lab, verb, "scope.config", *rest, rounds=rounds)

    first = lab.trials()[0]
    lab.paths.attempt(first).log.write_bytes(b"a line of an ordinary log file\n" * (_LOG_BYTES // 31))
    yield "--help", measure(lab, "--help", rounds=rounds)
    for verb in ("status", "best", "summary", "plot"):
        yield verb, timed(verb)
    yield "cat", timed("cat", first.short)
    yield "log (64 MB)", timed("log", first.short)
    for form in ("json", "csv", "xlsx"):
        yield f"collect {form}", timed("collect", "--format", form)
    yield "clean", timed("clean", "--keep", "3")
    yield "start of an ended study", measure(lab, "scope.config", rounds=rounds)
    lab.write("hold", "")
    before, began = set(lab.paths.trials.iterdir()), time.perf_counter()
    engine = lab.start("--max-trials", "1000000", "-strategy", "auto", "--no-early-stop", command=None)
    until(lambda: set(lab.paths.trials.iterdir()) - before)
    yield "resume, to auto's first trial", time.perf_counter() - began
    running = lab.scoring(8)
    yield "status, while it runs", timed("status")
    yield "pause", timed("pause")
    yield "kill", timed("kill", running[0].short, rounds=1)
    yield "retry", timed("retry", first.short, rounds=1)
    yield "stop", timed("stop", rounds=1)
    engine.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=STUDIES)
    options = parser.parse_args()
    chosen = [options.only] if options.only else list(STUDIES)
    table: dict[str, list[str]] = {}
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            lab = Lab(Path(folder))
            try:
                fill(lab, *STUDIES[name])
                for label, seconds in figures(lab, options.rounds):
                    table.setdefault(label, []).append(f"{seconds:.2f}")
            finally:
                lab.close()
    print("| seconds, for trials x parameters |", " | ".join(chosen), "|\n|---|" + "---:|" * len(chosen))
    for label, cells in table.items():
        print(f"| {label} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
