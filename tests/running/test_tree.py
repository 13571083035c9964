"""The way that macOS takes, with no subreaper, can be tried on any system."""

import subprocess
import sys

from tests.lab import gone

KEEPER = """
import os, signal, sys, time
from lzy_tui.running.tree import Tree

def until(condition):
    while not condition():
        time.sleep(0.01)

apart = "import os, time; os.setsid(); open('apart', 'w').write(str(os.getpid())); time.sleep(600)"
command = f'sleep 600 & echo $! > child; {sys.executable} -S -c "{apart}" & until test -e go; do sleep 0.01; done'
tree = Tree(command, os.environ, 1, subreaper=False)
until(lambda: os.path.exists("apart") and os.path.getsize("apart"))
tree.note_members()
open("go", "w").close()
until(lambda: tree.reap() and tree.exit_code == 0)
tree.signal(signal.SIGKILL)
until(lambda: not any(p.is_running() and p.status() != "zombie" for p in tree._known))
"""


def test_without_a_subreaper_the_group_and_the_children_seen_are_ended(tmp_path):
    subprocess.run([sys.executable, "-c", KEEPER], cwd=tmp_path, check=True, timeout=60)
    assert all(gone(int((tmp_path / name).read_text())) for name in ("child", "apart"))
