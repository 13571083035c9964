"""A program's output, made safe to send to the user's terminal."""

import re

# Every escape but a colour, and every control character but a tab or the end of a line.
_HARMFUL = re.compile(
    rb"(\x1b\[[0-9;:]*m)"
    rb"|\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P^_X][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?"
    rb"|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\xc2[\x80-\x9f]"
)


def harmless(output: bytes) -> bytes:
    return _HARMFUL.sub(rb"\1", output.decode(errors="replace").encode())
