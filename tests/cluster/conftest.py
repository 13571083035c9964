import pytest

# Every Python process of a test loads this. It stops one that would bind or connect beyond loopback.
_GUARD = """
import os, sys

def guard(event, arguments):
    if event in ("socket.connect", "socket.bind") and isinstance(arguments[1], tuple):
        if not arguments[1][0].startswith("127."):
            with open(os.path.join(os.environ["LZY_TEST_LAB"], "strayed"), "a") as file:
                print(event, arguments[1], sys.argv, file=file)
            raise SystemExit("not loopback")

sys.addaudithook(guard)
"""


@pytest.fixture
def lab(lab):
    """With a home and a `bin` of its own, for stand-ins for ssh and the batch queue."""
    for name in ("home", "bin", "guard"):
        (lab.folder / name).mkdir()
    lab.write("guard/sitecustomize.py", _GUARD)
    lab.env = {name: value for name, value in lab.env.items() if not name.startswith("DASK_")}
    lab.env |= {
        "HOME": str(lab.folder / "home"),
        "PATH": f"{lab.folder / 'bin'}:{lab.env['PATH']}",
        "PYTHONPATH": str(lab.folder / "guard"),
    }
    yield lab
    strayed = lab.folder / "strayed"
    assert not strayed.exists(), strayed.read_text()
