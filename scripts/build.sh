#!/usr/bin/env bash
# Installs what is missing and builds build/headlight. Arguments go to CMake; BUILD names another folder.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/toolchain.sh

scripts/install-packages.sh driver build embedded
cmake -S . -B "${BUILD:-build}" -G Ninja "$@"
cmake --build "${BUILD:-build}"
