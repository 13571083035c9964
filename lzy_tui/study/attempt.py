"""An attempt's folder: all that a keeper and the rest of the product share.

Orders are empty files, so they need no process ID, work from any host that shares the folder, and fit on a full disk.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lzy_tui.study import records
from lzy_tui.study.files import replace_file
from lzy_tui.study.trial import LIVE, Report, Status

_ORDER = "order."


@dataclass(frozen=True)
class Orders:
    end: Status | None = None
    """End the program, and give the trial this status."""
    frozen: bool | None = None
    limit: float | None = None
    """A new limit on running time, in seconds. 0 lifts it."""


@dataclass(frozen=True)
class Attempt:
    path: Path

    @cached_property
    def config(self) -> Path:
        return self.path / "config"

    @cached_property
    def log(self) -> Path:
        return self.path / "log"

    @cached_property
    def files(self) -> Path:
        """`{dir}`: apart from ours, so that a program may write its own `log` and `config`."""
        return self.path / "files"

    @cached_property
    def lock(self) -> Path:
        """Held by the keeper. It has the host's name in it from just before the program starts."""
        return self.path / "lock"

    def filled(self, values: Mapping[str, str], repeat: int) -> dict[str, str]:
        """The values as the program gets them, and `dir` and `seed` as they apply."""
        ours = {"dir": str(self.files), "seed": str(repeat)}

        def fill(value: str, known: Mapping[str, str]) -> str:
            return re.sub(r"\{(dir|seed)\}", lambda found: known[found[1]], value) if "{" in value else value

        known = {name: fill(values.get(name, value), ours) for name, value in ours.items()}
        return {name: fill(value, known) for name, value in values.items()} | known

    def config_text(self, values: Mapping[str, str], repeat: int) -> str:
        filled = self.filled(values, repeat)
        return "".join(f"{name} = {filled[name]}\n" for name in sorted(values))

    def prepare(self, values: Mapping[str, str], repeat: int) -> None:
        self.files.mkdir(parents=True, exist_ok=True)
        self.config.write_bytes(self.config_text(values, repeat).encode())

    def write(self, report: Report) -> None:
        replace_file(self.path / ("progress" if report.status in LIVE else "outcome"), records.dumps(report).encode())

    def outcome(self) -> Report | None:
        return self._read("outcome")

    def progress(self) -> Report | None:
        return self._read("progress")

    def _read(self, name: str) -> Report | None:
        try:
            return records.loads(Report, (self.path / name).read_bytes())
        except OSError, ValueError:  # a power cut can leave the file empty
            return None

    def order(self, orders: Orders) -> None:
        """Give the orders that are not None. The first `end` stands; the others replace their earlier values."""
        self.path.mkdir(parents=True, exist_ok=True)
        for key, value in vars(orders).items():
            if value is None:
                continue
            target = self.path / f"{_ORDER}{key}={value}"
            if not (earlier := next(self.path.glob(f"{_ORDER}{key}=*"), None)):
                target.touch()
            elif key != "end":
                earlier.replace(target)

    def orders(self) -> Orders:
        """Raises FileNotFoundError if the folder is gone."""
        names = os.listdir(self.path)  # noqa: PTH208 (a keeper polls this: it is a quarter of the cost)
        given = dict(name.removeprefix(_ORDER).split("=") for name in names if name.startswith(_ORDER))
        return Orders(
            Status(given["end"]) if "end" in given else None,
            given["frozen"] == "True" if "frozen" in given else None,
            float(given["limit"]) if "limit" in given else None,
        )
