#!/usr/bin/env bash
# Installs what is missing, builds, and renders the ks x shininess grid into the working directory.
set -euo pipefail
root=$(dirname "$0")/..

"$root/scripts/build.sh"
"$root/build/headlight" grid "$@"
