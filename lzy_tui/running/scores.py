"""Finding the scores in a program's output as it streams by."""

import math
import re

from lzy_tui.study.curve import KEEP_ALL, Curve, Reading

MARKER = "laozhongyi_"
_ESCAPES = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])")
_NUMBER = re.compile(
    r"(?:[A-Za-z_.]+\d*\(|[\[(])*"  # tensor(0.83), np.float64(0.83), [0.83]
    r"([-+−]?(?:(?:\d+\.\d+|\d+\.(?=[eE][-+]?\d)|\.\d+|\d+)(?:[eE][-+]?\d+)?|(?i:nan|infinity|inf)(?![a-z])))",
    re.ASCII,
)
# What follows the number in laozhongyi_2024/run.py, laozhongyi_1.py, laozhongyi_1_old, laozhongyi_1.2.3 and a date.
_MORE_OF_A_NAME = re.compile(r"/[A-Za-z_.]|_\w|\.[a-z\d]|-\d+-")
_DECIMAL_COMMA = re.compile(r",\d")
_UNFINISHED = re.compile(rb"(?:\d[eE][-+]?|(?<![\d.])\d+\.)$")
_LONGEST_LINE = 1 << 16


def plain_text(data: bytes) -> str:
    return (_ESCAPES.sub(b"", data) if b"\x1b" in data else data).decode(errors="replace")


def printable(line: str) -> str:
    return "".join(filter(str.isprintable, line.expandtabs(1))).strip()


class ScoreReader:
    """A score is read only once what follows shows that it is whole: `0.`, a pause, then `83` is never 0."""

    def __init__(self, pattern: str | None = None) -> None:
        self._pattern = re.compile(pattern) if pattern else None
        self._pending = b""
        self._kept: list[Reading] = []
        self._newest: Reading | None = None
        self.count = 0
        self.diverged = False
        """The last score was NaN or infinite."""
        self.high: float | None = None
        self.low: float | None = None
        self.near_miss = ""
        """The last line that looked meant as a score, and was none."""

    @property
    def last(self) -> float | None:
        return self._newest[2] if self._newest and not self.diverged else None

    @property
    def curve(self) -> Curve:
        unkept = [self._newest] if self._newest and self._newest is not self._kept[-1] else []
        return Curve.of(self._kept + unkept)

    def feed(self, data: bytes, seconds: float) -> None:
        data = self._pending + data
        cut = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
        if len(data) - cut > _LONGEST_LINE:
            cut = max(data.rfind(b" ", cut) + 1, len(data) - _LONGEST_LINE // 2)
        elif not self._pattern and (space := data.rfind(b" ", cut)) > 0 and _marks(plain_text(data[cut:space])):
            cut = space + 1
        self._pending = data[cut:]
        self._read(data[:cut], seconds)

    def close(self, seconds: float, cut_short: bool = False) -> None:
        """The output has ended. If it was `cut_short`, a last `0.` or `1e-` is half a number."""
        if not (cut_short and _UNFINISHED.search(self._pending)):
            self._read(self._pending, seconds)
        self._pending = b""

    def _read(self, data: bytes, seconds: float) -> None:
        text = plain_text(data)
        if not self._pattern and "laozhongyi" not in text.lower():
            return
        for line in re.split(r"[\r\n]+", text):
            if self._pattern:
                found = [match for match in self._pattern.finditer(line) if match[1] is not None]
                scores = [score for match in found if (score := _captured(line, match)) is not None]
                meant = bool(found)
            else:
                meant = "laozhongyi" in line.lower()
                scores = _marks(line) if meant else []
            for score in scores:
                self._take(score, seconds)
            if meant and not scores:
                self.near_miss = printable(line)[:200]

    def _take(self, score: float, seconds: float) -> None:
        self.count += 1
        self.diverged = not math.isfinite(score)
        if self.diverged:
            return
        self._newest = (self.count, seconds, score)
        if self.count <= KEEP_ALL or not self._kept or self.count >= 1.03 * self._kept[-1][0]:
            self._kept.append(self._newest)
        self.high = score if self.high is None else max(self.high, score)
        self.low = score if self.low is None else min(self.low, score)


def _marks(line: str) -> list[float]:
    scores = []
    for mark in re.finditer(MARKER, line):
        if not (number := _NUMBER.match(line, mark.end())) or _MORE_OF_A_NAME.match(line, number.end()):
            continue
        whole = number[1].lstrip("+-").isdigit()
        in_path = line[mark.start() - 1 : mark.start()] == "/" or line.startswith("/", number.end())
        if not (whole and (in_path or _DECIMAL_COMMA.match(line, number.end()))):
            scores.append(_value(number))
    return scores


def _captured(line: str, match: re.Match[str]) -> float | None:
    """The number where the user's group starts, read to its end: `([\\d.]+)` must not turn 5e-05 into 5."""
    start = match.end(1) - len(match[1].lstrip())
    if not (number := _NUMBER.match(line, start)):
        return None
    if number[1].lstrip("+-").isdigit() and _DECIMAL_COMMA.match(line, number.end(), match.end(1)):
        return None
    return _value(number)


def _value(number: re.Match[str]) -> float:
    return float(number[1].replace("−", "-"))
