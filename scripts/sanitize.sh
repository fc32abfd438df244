#!/usr/bin/env bash
# Runs the tests under ASan and UBSan, or under TSan: sanitize.sh address|thread [PYTEST ARGUMENTS]
# It leaves out the tests of memory and time, which would measure the sanitizer.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/toolchain.sh
kind=${1:?give address or thread}

scripts/install-packages.sh test
scripts/build-sanitized.sh "$kind"
cmake --build "build-$kind" --target test_programs
# Mesa is unloaded before the leak check, so what it keeps cannot be told from a leak. The fuzzers do check.
export ASAN_OPTIONS=detect_leaks=0
# The driver's own synchronisation cannot be seen. By default each run would also sleep for a second as it ends.
export TSAN_OPTIONS=ignore_noninstrumented_modules=1:atexit_sleep_ms=20
HEADLIGHT=build-$kind/headlight /usr/bin/python3 -m pytest -q -n auto -m "not measures" "${@:2}"
