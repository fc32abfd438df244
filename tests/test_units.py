"""The C++ unit tests of tests/unit, a file at a time."""
import subprocess

import pytest

from support.program import BINARY, ROOT

SOURCES = sorted(path.name for path in (ROOT / "tests" / "unit").glob("*.cpp") if path.name != "main.cpp")


@pytest.mark.parametrize("source", SOURCES)
def test_units(tmp_path, source):
    result = subprocess.run([BINARY.parent / "unit_tests", f"--source-file=*/{source}"], cwd=tmp_path, text=True,
                            capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert " 0 passed" not in result.stdout
