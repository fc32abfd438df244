#include "plan/clip_axis.hpp"

#include <cmath>

#include "format/sweep.hpp"
#include "mesh/choose.hpp"
#include "mesh/load.hpp"

namespace headlight {

void add_clip_axis(Document& document, const std::string& path, const Request& request) {
  if (path.empty()) throw bad_input("--animate: the scene's first object must be a mesh file with a clip");
  const std::optional<NameOrIndex>& wanted = document.objects[0].animation;
  const RawAsset asset = read_raw_asset(path, request.allowed_folders);
  const double seconds = choose_clip(asset.rig, wanted.value_or(0), path).seconds;
  const double fps = document.output.fps;
  const double frames = std::max(std::ceil(seconds * fps - 1e-3), 1.0);
  if (frames > limits::frames_per_input)
    throw bad_input("{}: its clip of {} s is past the limit of 1,000,000 frames an input", path, seconds);
  Sweep sweep;
  sweep.origin = {"--animate", "", true};
  sweep.key = {{"time"}};
  sweep.range = {0, (frames - 1) / fps, static_cast<int>(frames), false};
  add_sweep(document.sweep, sweep);
}

}  // namespace headlight
