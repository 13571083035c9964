"""Reading the results out of a Laozhongyi checkpoint."""

import json
import re
from pathlib import Path

from lzy_tui.study.errors import InputError
from lzy_tui.study.scope import as_number

type CheckpointResult = tuple[dict[str, str], float]


def read_checkpoint(prefix: Path) -> list[CheckpointResult]:
    """The results in the newest whole `PREFIX.<number>` file. Laozhongyi starts afresh with none, and so do we."""
    saves = [prefix] if prefix.is_file() else _saves(prefix)
    for save in saves:
        try:
            table = json.loads(save.read_bytes())["hyperParametersToScore"]
            scores = {key: as_number(str(text)) for key, text in table.items()}
            # 0.0 is also what it writes for no score, for a killed trial and for a negative score.
            return [(_values(key), score) for key, score in scores.items() if score]
        except OSError, ValueError, KeyError, TypeError, AttributeError:
            continue  # it was cut short while being saved
    if saves:
        raise InputError(str(saves[0]), "is not a whole Laozhongyi checkpoint", "-cp with the PATH given to Laozhongyi")
    return []


def _saves(prefix: Path) -> list[Path]:
    numbered = re.compile(rf"{re.escape(prefix.name)}\.\d+")
    found = [path for path in prefix.parent.glob("*") if numbered.fullmatch(path.name)]
    return sorted(found, key=lambda path: int(path.suffix[1:]), reverse=True)


def _values(key: str) -> dict[str, str]:
    return dict(pair.split("=", 1) for pair in key.split(","))
