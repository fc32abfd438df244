#!/usr/bin/env bash
# Every static check.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/toolchain.sh

scripts/install-packages.sh lint
files() { git ls-files -z --cached --others --exclude-standard "$@"; }

files '*.cpp' '*.hpp' | xargs -0 clang-format-22 --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 /usr/bin/python3 -m flake8
files 'scripts/*.py' | xargs -0 /usr/bin/python3 -m mypy
scripts/check_includes.py
# This lists a command for each file, so that clang-tidy also finds any include that a file lacks.
cmake -S . -B build/tidy -G Ninja -DHEADLIGHT_UNITY=OFF --log-level=WARNING >/dev/null
files '*.cpp' | xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 --quiet -p build/tidy "--extra-arg=--gcc-install-dir=$(gcc_folder)" \
  2> >(grep -v ' generated\.$' >&2)
echo "All static checks passed."
