#!/usr/bin/env bash
# Builds build-address (ASan, UBSan and the fuzzers) or build-thread (TSan): build-sanitized.sh address|thread
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/toolchain.sh
kind=${1:?give address or thread}
flags=-fsanitize=thread
fuzzers=OFF
if [[ $kind == address ]]; then
  flags="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
  fuzzers=ON
fi
runtime=$(dirname "$(realpath "$(gcc_folder)/libstdc++.so")")

scripts/install-packages.sh sanitize
BUILD=build-$kind scripts/build.sh -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_CXX_FLAGS_DEBUG="-O1 -gline-tables-only" -DCMAKE_CXX_FLAGS="$flags '--gcc-install-dir=$(gcc_folder)'" \
  -DCMAKE_BUILD_RPATH="$runtime" -DHEADLIGHT_FUZZERS=$fuzzers
