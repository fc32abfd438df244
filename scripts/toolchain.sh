# shellcheck shell=bash
# Sourced from the repository's root. Sees that `c++` is GCC 16 and `cmake` is 4.4, or newer. Debian 12 and 13 have
# neither, so where they are missing micromamba fetches conda-forge's into build-toolchain/.
toolchain=$PWD/build-toolchain
PATH=$toolchain/path:$PATH

has_toolchain() {
  dpkg --compare-versions "$("${CXX:-c++}" -dumpversion 2>/dev/null)" ge 16 &&
    dpkg --compare-versions "$(cmake --version 2>/dev/null | grep -om 1 '[0-9].*')" ge 4.4
}

fetch_toolchain() {
  local machine platform=linux-64 pair
  machine=$(uname -m)
  [[ $machine == x86_64 ]] || platform=linux-$machine
  scripts/install-packages.sh toolchain
  echo "Fetching GCC 16 and CMake 4.4 into $toolchain"
  rm -rf "$toolchain" # what an interrupted fetch left
  micromamba create -qy -p "$toolchain" --override-channels -c conda-forge "gxx_impl_$platform=16" cmake=4.4
  # This file would make every program look for its libraries in the toolchain's folder.
  rm -f "$toolchain"/lib/gcc/*/*/specs
  mkdir "$toolchain/path"
  ln -s ../bin/cmake ../bin/cpack "$toolchain/path"
  # --sysroot makes them use Debian's headers and libraries instead of conda-forge's.
  for pair in cc:gcc c++:g++; do
    printf '#!/usr/bin/env bash\nexec %q --sysroot=/ "$@"\n' "$toolchain/bin/$machine-conda-linux-gnu-${pair#*:}" \
      >"$toolchain/path/${pair%:*}"
    chmod +x "$toolchain/path/${pair%:*}"
  done
  hash -r
}

# Clang reads the standard library of this GCC, since it would otherwise take Debian's.
gcc_folder() { dirname "$(realpath "$("${CXX:-c++}" -print-libgcc-file-name)")"; }

if ! has_toolchain && command -v micromamba >/dev/null; then fetch_toolchain; fi
if ! has_toolchain; then
  echo "headlight needs GCC 16 as ${CXX:-c++}, and CMake 4.4. Install them, or install micromamba and run this again." >&2
  exit 1
fi
