"""A large study, made quickly: one real trial, and the rest written straight to its store."""

import random

from lzy_tui.study.curve import Curve
from lzy_tui.study.store import Store
from lzy_tui.study.trial import trial_id
from tests.lab import Lab

COMMAND = ": {}; echo laozhongyi_0.1{p0}; while test -e hold; do sleep 0.2; done"
"""Its trials wait for as long as there is a file named `hold`."""


def fill(lab: Lab, trials: int, parameters: int = 40, values: int = 10, epochs: int = 25) -> None:
    lab.scope("".join(f"p{n},@int 1 {values}\n" for n in range(parameters)))
    lab.run("--max-trials", "1", "-pc", "8", command=COMMAND, strategy="random")
    first, draw, rows = lab.trials()[0], random.Random(0), {}
    while len(rows) < trials - 1:
        numbers = [draw.randint(1, values) for _ in range(parameters)]
        point, number = tuple(map(str, numbers)), len(rows) + 2
        score = 1 - sum((n / values - 0.6) ** 2 / (axis + 1) for axis, n in enumerate(numbers)) + draw.gauss(0, 0.01)
        curve = Curve.of((step, step, score * (1 - 0.7**step)) for step in range(1, epochs + 1))
        id_ = trial_id(first.version, zip(first.names, point, strict=True), 0)
        scores = {"last": curve.scores[-1], "high": max(curve.scores), "low": min(curve.scores), "curve": curve}
        times = {"started": first.started + 4 * (number - trials), "seconds": epochs}
        if id_ != first.id:
            rows.setdefault(id_, first._replace(number=number, id=id_, values=point, **scores, **times))
    store = Store(lab.paths)
    store.open_for_writing()
    store.write({}, rows.values())
    store.close()
    lab.lzy("scope.config", "--max-trials", str(trials))
