"""The settings file, `SCOPE.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from lzy_tui.study import checks
from lzy_tui.study.errors import InputError
from lzy_tui.study.files import read_text, rewrite_text
from lzy_tui.study.scope_file import LINE_END
from lzy_tui.study.settings import ContenderSettings, Settings, declarations

HEADER = "# Settings of lzy-tui. Options update this file until you edit it by hand.\n"
_OTHER_NAMES = {"maximize": "minimize", "direction": "minimize"} | {
    declared.option.split()[0][1:]: key
    for key, declared in declarations(Settings).items()
    if re.match(r"-\w", declared.option)
}


def read_settings(path: Path, place: str) -> dict[str, Any]:
    """The checked values that the file sets. Raises InputError, with the line at fault."""
    if not path.exists():
        return {}
    lines = LINE_END.split(read_text(path, place).rstrip())
    try:
        data = tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(lines)
        if odd := re.search("[“”‘’\xa0\u200b，＝]", lines[line - 1]):
            problem = f"it has a {unicodedata.name(odd[0]).lower()}"
        fix = "key = 'text in plain single quotes', a number, true or false; one key to a line, each key once"
        raise InputError(place, f"this is not TOML ({problem})", fix, line) from None
    tables = data.pop("contender", [])
    values = _checked(Settings, data, place, lines, 0)
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(place, "contender must be a list of tables", "[[contender]]", _line(lines, "contender", 0))
    starts = [at for at, line in enumerate(lines) if re.match(r"\s*\[\[\s*contender", line)]
    for table, start in zip(tables, starts + [0] * len(tables), strict=False):
        contender = _checked(ContenderSettings, table, place, lines, start)
        if contender.get("name") in (None, *(earlier["name"] for earlier in values.get("contender", ()))):
            raise InputError(place, "each contender needs a name of its own", 'name = "forest"', start + 1)
        values.setdefault("contender", []).append(contender)
    return values


def _checked(kind: type, data: Mapping[str, Any], place: str, lines: list[str], start: int) -> dict[str, Any]:
    known, values = declarations(kind), {}
    for typed, value in data.items():
        key, line = typed.replace("-", "_"), _line(lines, typed, start)
        if key not in known:
            if kind is not Settings and key in declarations(Settings):
                raise InputError(place, f"{typed} belongs to the study", "move it above the first [[contender]]", line)
            near = _OTHER_NAMES.get(key) or checks.nearest(key.lower(), [*known, "contender"])
            raise InputError(place, f"{typed} is not a setting", near or f"one of {', '.join(known)}", line)
        try:
            values[key] = known[key].check(value)
        except ValueError as error:
            example = known[key].example
            fix = example if example.startswith("[") else f"{key} = {_as_toml(example)}"
            raise InputError(place, f"{typed} {error}", fix, line) from None
    return values


def _as_toml(example: str) -> str:
    return example if re.fullmatch(r"true|false|\d[\d.]*", example) else f"'{example}'"


def _line(lines: list[str], key: str, start: int) -> int:
    wanted = re.compile(rf"""\s*\[*["']?{re.escape(key)}["']?\s*[=.\]]""")
    return next((at for at in range(start, len(lines)) if wanted.match(lines[at])), start) + 1


def save_settings(path: Path, changes: Mapping[str, Any]) -> bool:
    """Update the file, unless it was edited by hand: writing it anew would drop the user's comments and layout."""
    text = read_text(path, str(path)) if path.exists() else HEADER
    data = tomllib.loads(LINE_END.sub("\n", text))
    merged = {key: value for key, value in {**data, **changes}.items() if value is not None}
    if merged == data:
        return True
    if text != HEADER + tomli_w.dumps(data):
        return False
    rewrite_text(path, HEADER + tomli_w.dumps(merged))
    return True
