#include "plan/clip_axis.hpp"

#include <algorithm>
#include <cmath>

#include "format/sweep.hpp"
#include "mesh/choose.hpp"
#include "mesh/load.hpp"

namespace headlight {

void add_clip_axis(Document& document, const std::string& path, const Request& request) {
  if (path.empty()) throw bad_input("--animate: the scene's first object must be a mesh file with a clip");
  const RawAsset asset = read_raw_asset(path, request.allowed_folders);
  const auto seconds_in = [&](const Scene& scene) {
    return choose_clip(asset.rig, scene.objects.at(0).animation.value_or(0), path).seconds;
  };
  std::optional<double> longest_swept;
  for (const Axis& axis : expand(document.sweep)) {
    for (std::size_t step = 0; step < axis.steps.size(); ++step) {
      const auto& pairs = axis.steps[step].settings.pairs;
      if (std::ranges::none_of(pairs, [](const auto& pair) { return pair.first.ends_with("animation"); }))
        continue;
      Scene scene = document;
      apply_step(scene, axis, step);
      longest_swept = std::max(longest_swept.value_or(0), seconds_in(scene));
    }
  }
  const double seconds = longest_swept ? *longest_swept : seconds_in(document);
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
