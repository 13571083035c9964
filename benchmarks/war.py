"""Time to a good score, when contenders compete and when they split the slots evenly:  python -m benchmarks.war

Every configuration of examples/war is trained once, for real, and its score and CPU time are kept in --table. The
installed command then tunes a program that replays that table with scaled sleeps. An even split is the same study
with a warm-up that never ends.
"""

import argparse
import contextlib
import io
import itertools
import runpy
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from lzy_tui.study.attempt import Attempt
from lzy_tui.study.scope_file import parse_scope
from tests.lab import Lab, until

EXAMPLE = Path(__file__).parent.parent / "examples" / "war"
SCOPES = {"net": "scope.config", "forest": "forest.config", "boosting": "boosting.config"}
START_UP_SECONDS = 1.0
"""Importing scikit-learn, which the recording does only once."""
REPLAY = """set -- $(grep -F -- "|$1 $(tr '\\n' ' ' < "$2")|" table); sleep $1; echo laozhongyi_$2"""


def record(table: Path) -> None:
    lines = []
    for model, file in SCOPES.items():
        scope = parse_scope((EXAMPLE / file).read_text(), file)
        for point in itertools.product(*(parameter.values for parameter in scope.parameters)):
            text = Attempt(table).config_text(dict(zip(scope.names, point, strict=True)), 0)
            with tempfile.NamedTemporaryFile("w") as config, contextlib.redirect_stdout(io.StringIO()) as said:
                print(text, end="", file=config, flush=True)
                sys.argv[1:], began = [model, config.name], time.process_time()
                with threadpool_limits(1):
                    runpy.run_path(str(EXAMPLE / "train.py"))
            score = said.getvalue().split("laozhongyi_")[-1].strip()
            lines.append(f"{time.process_time() - began:.3f} {score} |{model} {text.replace(chr(10), ' ')}|\n")
    table.write_text("".join(lines))


def time_to(good: float, rows: list[list[str]], warm_up: int, seed: int, options: argparse.Namespace) -> float:
    """In the seconds that real training would have taken."""
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        lab.write("table", "".join(f"{(float(t) + START_UP_SECONDS) / options.speed:.3f} {rest}" for t, rest in rows))
        lab.write("replay.sh", REPLAY)
        contenders = ""
        for model, file in SCOPES.items():
            shutil.copy(EXAMPLE / file, folder)
            contenders += f"[[contender]]\nname = '{model}'\nscope = '{file}'\nwarm_up = {warm_up}\n"
            contenders += f"strategy = '{options.strategy}'\ncommand = 'sh replay.sh {model} {{}}'\n"
        lab.write("scope.config.toml", f"slots = {options.slots}\nseed = {10 * seed}\nmax_trials = 999\n{contenders}")
        try:
            lab.start(command=None)
            view = until(lab.view)
            until(lambda: view.refresh() and (top := view.ledger.top()) and top.score >= good, 600)
        finally:
            lab.close()
        first = min(trial.updated for trial in view.ledger.trials() if (view.ledger.goal.score(trial) or 0) >= good)
        used = sum(min(trial.age(first), max(0, first - trial.started)) for trial in view.ledger.trials())
        return used / options.slots * options.speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, required=True, help="recorded here if it is not there yet")
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--slots", type=int, default=4)
    parser.add_argument("--speed", type=float, default=8)
    parser.add_argument("--warm-up", type=int, default=8)
    parser.add_argument("--strategy", default="auto")
    parser.add_argument("--top", type=int, default=3, help="a good score is one of the best this many")
    options = parser.parse_args()
    if not options.table.exists():
        record(options.table)
    rows = [line.split(" ", 1) for line in options.table.read_text().splitlines(keepends=True)]
    good = sorted((float(rest.split()[0]) for _, rest in rows), reverse=True)[options.top - 1]
    means = {}
    for label, warm_up in (("war", options.warm_up), ("even split", 10**6)):
        times = [time_to(good, rows, warm_up, seed, options) for seed in range(options.seeds)]
        means[label] = statistics.mean(times)
        print(f"{label:10} mean {means[label]:.1f} s, median {statistics.median(times):.1f} s to {good}", flush=True)
    print(f"{means['even split'] / means['war']:.2f}x as fast, over {len(rows)} configurations")


if __name__ == "__main__":
    main()
