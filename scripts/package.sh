#!/usr/bin/env bash
# Builds build/headlight_VERSION_ARCH.deb for the Debian release that it runs on.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/toolchain.sh

scripts/install-packages.sh package
scripts/build.sh
cd build && cpack
