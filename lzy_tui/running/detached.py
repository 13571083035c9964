"""Starting one of our own modules as a process that outlives its parent and its terminal."""

import subprocess
import sys
from pathlib import Path

import lzy_tui

ERROR_LOG = "errors.log"
"""In the study's folder: where our own detached processes write what went wrong with them."""
# -P keeps the working directory off the path: a user's own `random.py` or `select.py` must not shadow Python's.
_RUN = "import sys, runpy; sys.path.append(sys.argv.pop(1)); runpy.run_module(sys.argv.pop(1), run_name='__main__')"


def detach(module: str, *arguments: str, stdin: int, errors: Path) -> subprocess.Popen[bytes]:
    """It inherits no other descriptor: a lock or a pipe held there would keep a standby asleep."""
    home = str(Path(lzy_tui.__file__).parent.parent)
    command = [sys.executable, "-P", "-c", _RUN, home, module, *arguments]
    with errors.open("ab") as log:
        return subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=log, start_new_session=True)
