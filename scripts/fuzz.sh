#!/usr/bin/env bash
# Runs libFuzzer on each of the project's own readers, under ASan and UBSan: fuzz.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-300}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(obj mtl off ply stl xyz gltf 3mf image scene)

scripts/build-sanitized.sh address
cd build-address
for target in "${targets[@]}"; do
  mkdir -p "corpus/$target"
  case $target in
    scene) cp ../configs/*.json corpus/scene ;;
    image) PYTHONPATH=../tests /usr/bin/python3 -m support.image_files corpus/image ;;
    3mf) for file in ../tests/cases/files/*.3mf; do /usr/bin/python3 -m zipfile -e "$file" "corpus/3mf/${file##*/}"; done ;;
    *) find ../tests/cases -name "*.$target" -exec cp {} "corpus/$target" \; ;;
  esac
done
# shellcheck disable=SC2016 # the inner shell expands these
printf '%s\n' "${targets[@]}" | xargs -P "$(nproc)" -I {} bash -c '
  "./fuzz_$0" -max_total_time="$1" -max_len=4096 -timeout=20 -artifact_prefix="$0-" "corpus/$0" >"$0.log" 2>&1 ||
    { tail -n 60 "$0.log"; exit 1; }
  echo "$0: $(tail -n 1 "$0.log")"' {} "$seconds"
