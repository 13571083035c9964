"""A tiny process that outlives a screen, and takes over its study unless the screen says that there is no need.

Textual cannot be made to survive a hang-up, so the screen is allowed to die.
"""

import sys
import time

lazy from lzy_tui.engine.host import Host
lazy from lzy_tui.study.paths import StudyPaths

DISMISSAL = b"not needed"
_PATIENCE_SECONDS = 10.0


def main(scope: str) -> None:
    if sys.stdin.buffer.read() == DISMISSAL:
        return
    host = Host(StudyPaths.of(scope))
    host.heed_signals()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    # If the lock stays taken, another screen was quicker, and has a standby of its own.
    while not host.take_over() and not host.study_is_over() and time.monotonic() < deadline:
        time.sleep(0.05)
    host.run_engine(linger=False)


if __name__ == "__main__":
    main(sys.argv[1])
