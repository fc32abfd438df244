#!/usr/bin/env bash
# Every static check. clang-tidy needs the compile commands that scripts/build.sh leaves in build/.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh lint
files() { git ls-files -z --cached --others --exclude-standard "$@"; }

files '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 /usr/bin/python3 -m flake8
files 'scripts/*.py' | xargs -0 /usr/bin/python3 -m mypy
scripts/check_includes.py
# Clang cannot read GCC's precompiled headers. Without them it also finds any include that a file lacks.
mkdir -p build/tidy
sed -E 's/ -include [^ ]*cmake_pch\.hxx//' build/compile_commands.json >build/tidy/compile_commands.json
files '*.cpp' | xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p build/tidy 2> >(grep -v ' generated\.$' >&2)
echo "All static checks passed."
