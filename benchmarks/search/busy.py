"""How busy 8 slots are with trials of 0.2-1 s, through the real command:  python -m benchmarks.search.busy

Busy is the time that the programs slept, over 8 times the span from the first launch to the last end. For a classic
strategy, `sooner` compares that span with the same steps taken without looking ahead and with no overhead at all.
"""

import argparse
import random
import tempfile
from collections.abc import Mapping
from pathlib import Path
from unittest.mock import patch

from lzy_tui.search.lookahead import Lookahead
from lzy_tui.study.scope_file import parse_scope
from tests.lab import Lab
from tests.search.driver import Driver

SLOTS = 8
SIZES = {"lr": 5, "layers": 4, "width": 4, "dropout": 3, "batch": 3, "decay": 3, "norm": 2, "activation": 2}
SCOPE = "".join(f"{name},@int 0 {size - 1}\n" for name, size in SIZES.items())
COOLING = 0.5
TRIALS = 300


def seconds(values: Mapping[str, str]) -> float:
    return round(random.Random(f"seconds {sorted(values.items())}").uniform(0.2, 1), 3)


def score(values: Mapping[str, str]) -> float:
    """A bowl with neighbours that interact, and a rough floor."""
    offsets = [int(values[name]) - 1.3 for name in sorted(values)]
    bowl = sum(a * a + 0.6 * a * b for a, b in zip(offsets, offsets[1:] + offsets[:1], strict=True))
    return round(0.9 - 0.02 * bowl + 0.01 * random.Random(f"score {sorted(values.items())}").random(), 6)


def measure(strategy: str, seed: int) -> str:
    scope = parse_scope(SCOPE, "scope")
    whole = Driver("grid", scope, score).run()
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        lab.scope(SCOPE)
        configurations = map(whole.values, whole.points)
        lab.write("plays", "".join(f"{''.join(v.values())} {seconds(v)} {score(v)}\n" for v in configurations))
        key = "".join(f"{{{name}}}" for name in scope.names)
        command = f"grep -m1 ^{key} plays | (read key seconds score; sleep $seconds; echo laozhongyi_$score)"
        limit = ["--max-trials", str(TRIALS)] if strategy == "auto" else ["-sar", str(COOLING)]
        lab.run("-pc", str(SLOTS), "--seed", str(seed), *limit, command=command, strategy=strategy)
        trials = lab.trials("done")
    span = max(trial.started + trial.seconds for trial in trials) - trials[0].started
    busy = sum(seconds(trial.config) for trial in trials) / span / SLOTS
    line = f"{strategy:5} seed {seed}: {len(trials):4} trials in {span:5.1f} s, {busy:.1%} busy"
    if strategy == "auto":
        return line
    with patch.object(Lookahead, "likely", return_value=[]):
        plain = Driver(strategy, scope, score, seconds, seed=seed, cooling=COOLING).run()
    same = set(plain.points) <= {tuple(map(trial.config.get, scope.names)) for trial in trials}
    return f"{line}, {plain.now / span:.2f}x sooner, {'same' if same else 'OTHER'} steps"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strategies", nargs="*", default=["auto", "base", "sa", "vsa"])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    for strategy in options.strategies:
        for seed in range(options.seeds):
            print(measure(strategy, seed), flush=True)


if __name__ == "__main__":
    main()
