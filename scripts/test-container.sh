#!/usr/bin/env bash
# Builds the image, which runs the tests, and then makes the grid in it as a stranger would: an unknown uid, no
# HOME, a read-only root and no network. Uses Docker or Podman if one works, and else buildah, which needs root.
# BASE names another base image, and MICROMAMBA another image that has /bin/micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 777 "$work"
base=(${BASE:+--build-arg "BASE=$BASE"} ${MICROMAMBA:+--build-arg "MICROMAMBA=$MICROMAMBA"})
# shellcheck disable=SC2016 # a Dockerfile's own variable
printf 'FROM headlight\nRUN headlight grid --size 32 -o /tmp/grid.png && grep -q libstb-dev /usr/share/doc/headlight/copyright\n' >"$work/Dockerfile"

with_engine() {
  "$1" build "${base[@]}" -t headlight .
  "$1" build "$work"
  "$1" run --rm --read-only --network none --user 4321:4321 -v "$work:/work" headlight grid -q 2>"$work/noise"
  size=$("$1" image inspect --format '{{.Size}}' headlight)
}

with_buildah() {
  local buildah=(buildah --storage-driver vfs) container root
  "${buildah[@]}" bud --isolation chroot "${base[@]}" -t headlight .
  "${buildah[@]}" bud --isolation chroot --pull-never "$work"
  container=$("${buildah[@]}" from --pull-never headlight)
  root=$("${buildah[@]}" mount "$container")
  size=$(du -sb "$root" | cut -f 1)
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare --mount --net bash -ec '
    mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"
    mount --bind "$1" "$0/work" && mount --rbind /dev "$0/dev" && mount --rbind /proc "$0/proc"
    chroot --userspec 4321:4321 "$0" env -i -C /work /usr/bin/headlight grid -q' "$root" "$work" 2>"$work/noise"
  "${buildah[@]}" rm "$container" >/dev/null
}

if docker info >/dev/null 2>&1; then
  with_engine docker
elif podman info >/dev/null 2>&1; then
  with_engine podman
else
  with_buildah
fi
test -s "$work/grid.png" && test -s "$work/grid.timings.json"
if [[ -s $work/noise ]]; then
  cat "$work/noise" >&2
  exit 1
fi
echo "The image made the grid in silence. It takes $((size / 1000000)) MB."
