#!/usr/bin/env bash
# Builds build-address (ASan, UBSan and the fuzzers) or build-thread (TSan): build-sanitized.sh address|thread
set -euo pipefail
cd "$(dirname "$0")/.."
kind=${1:?give address or thread}
options=(-DCMAKE_CXX_FLAGS=-fsanitize=thread)
if [[ $kind == address ]]; then
  options=(-DHEADLIGHT_FUZZERS=ON "-DCMAKE_CXX_FLAGS=-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all")
fi

scripts/install-packages.sh sanitize
BUILD=build-$kind scripts/build.sh -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_CXX_FLAGS_DEBUG="-O1 -gline-tables-only" "${options[@]}"
