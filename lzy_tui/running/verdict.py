"""How a trial ended, and what to tell the user about it."""

import re
import signal

from lzy_tui.running.job import Job
from lzy_tui.running.machine import disk_is_low
from lzy_tui.running.scores import MARKER, ScoreReader, plain_text, printable
from lzy_tui.study.trial import Status

CANNOT_RUN = (126, 127)
"""What `sh` exits with when it cannot run a command. That is never held against the values."""
DISK_FULL = "the disk was full"
_NO_ROOM = re.compile("No space left on device|Disk quota exceeded")
_NO_CONDA = re.compile(r"conda init|conda: (command )?not found|source: not found|CommandNotFoundError")
_ORDERED = {Status.KILLED: "killed by the user", Status.INTERRUPTED: "the study was stopped"}
CONDA_FORM = "conda run --no-capture-output -n ENV COMMAND, or activate the environment before you start lzy-tui"


def judge(job: Job, ordered: Status | None, exit_code: int, reader: ScoreReader, tail: bytes) -> tuple[Status, str]:
    """`ordered` is the status for which the keeper ended the program, and `tail` the end of its output."""
    if ordered is Status.INTERRUPTED:
        return ordered, _ORDERED[ordered]
    if reader.diverged:
        return Status.DIVERGED, "its last score is NaN or infinite"
    if ordered:
        return ordered, "reached the time limit (-rt)" if ordered is Status.TIMEOUT else _ORDERED.get(ordered, "")
    if exit_code == 0 and reader.count:
        return Status.DONE, ""
    text = plain_text(tail)
    if _NO_ROOM.search(text) or disk_is_low(job.folder):
        return Status.INTERRUPTED, f"{DISK_FULL}: {last_line(text)}"
    if exit_code == 0:
        return Status.NO_SCORE, _why_no_score(job, reader, text)
    note = ": ".join(filter(None, (_exit_words(exit_code), last_line(text))))
    if "activate" in job.command and _NO_CONDA.search(text):
        note += f". The command runs in sh, where conda activate and source do not work. Try: {CONDA_FORM}"
    return Status.FAILED, note


def _why_no_score(job: Job, reader: ScoreReader, text: str) -> str:
    if job.pattern:
        if reader.near_miss:
            return f"--score found no number in “{reader.near_miss}”. Try: a group that holds only the number"
        return f"no line matched --score; the last was “{last_line(text)}”. Try: mend the pattern"
    if reader.near_miss:
        return f"“{reader.near_miss}” is not a score. Try: {MARKER}0.7, with the number straight after the underscore"
    return f"it printed no score. Try: print {MARKER}0.7, or read its own log with --score REGEX"


def _exit_words(exit_code: int) -> str:
    # sh reports a child's death by signal N as exit 128 + N.
    number = -exit_code if exit_code < 0 else exit_code - 128
    if number not in set(signal.Signals):
        return f"exit {exit_code}"
    name = signal.Signals(number).name + (", often for lack of memory" if number == signal.SIGKILL else "")
    return f"ended by {name}" if exit_code < 0 else f"exit {exit_code} ({name})"


def last_line(text: str) -> str:
    return next(filter(None, map(printable, reversed(text.splitlines()))), "")[:300]
