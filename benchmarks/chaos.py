"""The chaos test of tests/chaos.py, at length:  python -m benchmarks.chaos --faults 500"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.chaos import Chaos
from tests.lab import Lab

STRATEGIES = ("auto", "random", "sa", "grid", "war")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=500, help="shared among a study for each of five strategies")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    faults, totals = Counter[str](), Counter[str]()
    for place, strategy in enumerate(STRATEGIES):
        with tempfile.TemporaryDirectory() as folder:
            lab = Lab(Path(folder))
            try:
                chaos = Chaos(lab, options.seed * len(STRATEGIES) + place, strategy)
                chaos.run(options.faults // len(STRATEGIES))
                results, problems = chaos.finish()
                log = lab.paths.folder / "errors.log"
                problems["crashes"] = (log.read_text() + lab.output()).split("Traceback")[1:]
            finally:
                lab.close()
        print(f"{strategy}: {results} results, { ({kind: found for kind, found in problems.items() if found}) }")
        faults += chaos.faults
        totals.update({"results": results} | {kind: len(found) for kind, found in problems.items()})
    print(f"{faults.total()} faults {dict(faults)}\n{dict(totals)}")
    return totals.total() > totals["results"]


if __name__ == "__main__":
    sys.exit(main())
