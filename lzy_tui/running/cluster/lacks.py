"""Telling a host that lacks the program or its data from values that make the program fail."""

import os
import re
from pathlib import Path

from lzy_tui.running.scores import plain_text
from lzy_tui.running.verdict import CANNOT_RUN
from lzy_tui.study.trial import Report, Status

TAIL_BYTES = 2048
_COMPLAINT = re.compile(
    r"no such file|not found|not exist|(can ?not|can't|could ?not|couldn't|unable to|failed to) "
    r"(open|find|read|load|access|cd)",
    re.IGNORECASE,
)
_NO_MODULE = re.compile(r"No module named \S+")
_WORD = re.compile(r"'([^']+)'|\"([^\"]+)\"|([\w./~@+-]*\w)")


def is_suspect(report: Report) -> bool:
    return report.last is None and report.status in (Status.FAILED, Status.NO_SCORE)


def absent_paths(tail: bytes, directory: str) -> tuple[str, ...]:
    """On the host: the words in a log's complaints that are no path there, relative to `directory` if under it."""
    complaints = [line for line in plain_text(tail).splitlines() if _COMPLAINT.search(line)]
    words = {"".join(groups) for line in complaints for groups in _WORD.findall(line.replace("n't ", " "))}
    return tuple(sorted(word.removeprefix(f"{directory}/") for word in words if not _exists(directory, word)))


def what_is_lacking(report: Report, absent: tuple[str, ...], directory: str) -> str:
    """On the study's machine: what the host lacks, if that is why the trial failed."""
    if not is_suspect(report):
        return ""
    if here := [path for path in absent if _exists(directory, path)]:
        return f"lacks {max(here, key=len)}"
    if report.exit_code in CANNOT_RUN or _NO_MODULE.search(report.note):
        return f"cannot run the command ({report.note})"
    return ""


def _exists(directory: str, word: str) -> bool:
    return os.path.exists(Path(directory, word))  # noqa: PTH110 (Path.exists raises on a long or forbidden name)
