import pytest

from support.program import BINARY, Headlight


@pytest.fixture
def headlight(tmp_path):
    """The real binary, run in an empty folder."""
    assert BINARY.exists(), f"{BINARY} is missing: run scripts/build.sh"
    return Headlight(tmp_path)
