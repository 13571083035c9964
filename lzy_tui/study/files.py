"""Reading the user's text files, and writing files that are never seen half done."""

import os
from pathlib import Path

from lzy_tui.study.errors import InputError

MAX_TEXT_BYTES = 1_000_000


def read_text(path: Path, place: str) -> str:
    """A file that the user wrote, as text. `place` names it in errors."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(place, f"cannot be read ({error.strerror})", "check the path and its permissions") from None
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(place, "is larger than the limit of 1 MB", "check that this is the file you meant", 1)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(place, "the file is not UTF-8 text", "save it as UTF-8", line) from None


def replace_file(path: Path, data: bytes) -> None:
    """Put `data` at `path` in one step: a reader finds all of the old content or all of the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def rewrite_text(path: Path, text: str) -> None:
    """Replace a file of the user's in one step, through any symbolic link, keeping its permissions."""
    target = path.resolve()
    mode = target.stat().st_mode if target.exists() else None
    replace_file(target, text.encode())
    if mode is not None:
        target.chmod(mode)
