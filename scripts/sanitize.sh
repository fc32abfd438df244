#!/usr/bin/env bash
# Runs the tests on a build with sanitizers: sanitize.sh address|thread [PYTEST ARGUMENTS]
# It leaves out the tests of memory and time, which would measure the sanitizer.
set -euo pipefail
cd "$(dirname "$0")/.."
kind=${1:?give address (with undefined) or thread}
flags="-fsanitize=$kind"
[[ $kind == address ]] && flags+=",undefined -fno-sanitize-recover=all"

scripts/install-packages.sh test
BUILD=build-$kind scripts/build.sh -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="-O1 -g1" -DCMAKE_CXX_FLAGS="$flags"

# Mesa is not instrumented, and is unloaded before the leak check, so what it keeps cannot be told from a leak.
export ASAN_OPTIONS=detect_leaks=0
export TSAN_OPTIONS="ignore_noninstrumented_modules=1 suppressions=$PWD/tests/tsan-suppressions.txt"
HEADLIGHT=build-$kind/headlight /usr/bin/python3 -m pytest -q -n auto -m "not measures" "${@:2}"
