#!/usr/bin/env bash
# Installs whichever packages of the given groups of packages.txt are missing.
set -euo pipefail

missing=()
while read -r group packages; do
  [[ " $* " == *" $group "* ]] || continue
  for package in $packages; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
done <"$(dirname "$0")/packages.txt"
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
