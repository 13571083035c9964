import pytest
from hypothesis import settings

from tests.lab import Lab

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def lab(tmp_path):
    lab = Lab(tmp_path)
    yield lab
    errors = lab.paths.folder / "errors.log"
    text = errors.read_text() if errors.exists() else ""
    lab.close()
    assert "Traceback" not in text
