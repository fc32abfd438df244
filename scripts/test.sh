#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/toolchain.sh

scripts/install-packages.sh test
scripts/build.sh
cmake --build build --target test_programs
/usr/bin/python3 -m pytest -q -n auto --maxprocesses 8 "$@"
