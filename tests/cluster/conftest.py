import pytest

# Every Python process of a test loads this. It stops one that would bind or connect beyond loopback.
_GUARD = """
import os, socket, sys

def guard(method):
    def guarded(self, address):
        if isinstance(address, tuple) and not address[0].startswith("127."):
            with open(os.path.join(os.environ["LZY_TEST_LAB"], "strayed"), "a") as file:
                print(method.__name__, address, sys.argv, file=file)
            raise SystemExit("not loopback")
        return method(self, address)
    return guarded

for name in ("bind", "connect", "connect_ex"):
    setattr(socket.socket, name, guard(getattr(socket.socket, name)))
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
        "OPENBLAS_NUM_THREADS": "1",  # Dask imports NumPy, whose threads spin for a while
        "PYTHONPATH": str(lab.folder / "guard"),
    }
    yield lab
    strayed = lab.folder / "strayed"
    assert not strayed.exists(), strayed.read_text()
