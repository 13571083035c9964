"""Reading a log by byte offsets, so that its size does not matter. It may be missing, grow or shrink at any time."""

import re
from collections.abc import Callable
from pathlib import Path

_BLOCK = 1 << 13
_LONGEST = 1 << 20
"""A longer line is taken as several."""
_SHOWN = 4096
_SEARCH_BLOCK = 1 << 18
_COLOUR = re.compile(rb"\x1b\[[0-9;:?]*[A-Za-z]")

type Row = tuple[int, bytes]
"""Where a line starts, and what a terminal would show of it."""


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path

    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except OSError:
            return 0

    def before(self, end: int, count: int) -> list[Row]:
        """The last `count` lines that start before `end`. Fewer, if one is very long."""
        start, data, step = end, b"", _BLOCK
        while start and data.count(b"\n", 0, -1) < count and len(data) < _LONGEST:
            start, step = max(0, start - step), step * 4
            data = self._read(start, end - start)
        if not data or count < 1:
            return []
        lines = data.removesuffix(b"\n").rsplit(b"\n", count)
        if len(lines) > count or (start and len(lines) > 1):
            start += len(lines.pop(0)) + 1
        return _rows(start, lines)

    def after(self, start: int, count: int) -> list[Row]:
        """The `count` lines from `start` on. Fewer, if one is very long."""
        asked = _BLOCK
        while (data := self._read(start, asked)).count(b"\n") < count and len(data) == asked < _LONGEST:
            asked *= 4
        lines = data.split(b"\n", count)[:count]
        if len(lines) == 1 < count and len(data) >= _LONGEST:
            lines = [data[: _LONGEST // 2], data[_LONGEST // 2 :]]
        return _rows(start, lines if lines[-1] or data.count(b"\n") >= count else lines[:-1])

    def find(self, text: str, origin: int, backwards: bool, wanted: Callable[[], bool] = lambda: True) -> int | None:
        """The start of the nearest line with `text` in it, from `origin` on or before it. Lower case finds any case.

        It gives up once it is no longer `wanted`."""
        needle = text.encode()
        blind, size = needle == needle.lower(), self.size()
        for start in (
            range(origin - _SEARCH_BLOCK, -_SEARCH_BLOCK, -_SEARCH_BLOCK)
            if backwards
            else range(origin, size, _SEARCH_BLOCK)
        ):
            if not wanted():
                break
            first, end = max(0, start), min(origin if backwards else size, start + _SEARCH_BLOCK + _SHOWN)
            data = self._read(first, end - first)
            data = data.lower() if blind else data
            if needle in _COLOUR.sub(b"", data):
                lines = data.split(b"\n")
                hits = [at for at, line in enumerate(lines) if needle in _COLOUR.sub(b"", line)]
                inside = first + sum(len(line) + 1 for line in lines[: hits[-1 if backwards else 0]])
                return next((row[0] for row in self.before(inside + 1, 1)), None)
        return None

    def _read(self, start: int, count: int) -> bytes:
        try:
            with self.path.open("rb", buffering=0) as file:
                file.seek(start)
                return file.read(count)
        except OSError:
            return b""


def _rows(start: int, lines: list[bytes]) -> list[Row]:
    rows = []
    for line in lines:
        rows.append((start, _as_shown(line)))
        start += len(line) + 1
    return rows


def _as_shown(line: bytes) -> bytes:
    """A progress bar returns to the start of its line, and the last that it wrote there is what one sees."""
    if b"\r" in line:
        line = next((part for part in reversed(line.rsplit(b"\r", 4)) if _COLOUR.sub(b"", part).strip()), b"")
        line = line.rpartition(b"\r")[2]
    return line[:_SHOWN]
