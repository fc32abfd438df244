#include "mesh/clip_outline.hpp"

#include <algorithm>

#include "base/threads.hpp"
#include "mesh/deform.hpp"
#include "mesh/outermost.hpp"
#include "mesh/repair.hpp"
#include "scene/view.hpp"

namespace headlight {
namespace {

/// Takes even steps through the clip, and its keys too if they are few, since a pose is often at its widest
/// on a key.
std::vector<double> sample_times(const Clip& clip) {
  constexpr std::size_t steps = 32;
  std::vector<double> times;
  for (const Channel& channel : clip.channels) times.append_range(channel.times);
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  if (times.size() > steps) times.clear();
  for (std::size_t step = 0; step <= steps; ++step)
    times.push_back(clip.seconds * static_cast<double>(step) / steps);
  return times;
}

}  // namespace

std::shared_ptr<const Mesh> clip_outline(const PosableAsset& asset, const Clip& clip) {
  const RawAsset& raw = asset.raw;
  std::vector<Points> rigid(asset.rigid_meshes.size());
  parallel_for(rigid.size(), [&](std::size_t i) {
    if (asset.rigid_meshes[i]) rigid[i] = outermost(asset.rigid_meshes[i]->vertices.positions);
  });
  const std::vector<double> times = sample_times(clip);
  std::vector<Points> poses(times.size());
  parallel_for(times.size(), [&](std::size_t i) {
    const std::vector<PosedNode> nodes = pose_nodes(raw.rig, &clip, times[i]);
    for (const Placement& placement : *raw.placements) {
      if (!is_visible(placement, nodes)) continue;
      const bool deformed = deforms(raw, placement);
      const glm::dmat4 to_file = transform_of(placement, nodes) *
                                 (deformed ? glm::dmat4(1) : asset.rigid_meshes[placement.mesh]->to_file);
      for (const glm::vec3& point :
           deformed ? deformed_vertices(raw, placement, nodes).positions : rigid[placement.mesh])
        poses[i].emplace_back(transform_point(to_file, point));
    }
    poses[i] = are_finite(poses[i]) ? outermost(poses[i]) : Points();
  });
  Points all;
  for (const Points& pose : poses) all.append_range(pose);
  return outline_of(std::move(all), raw.to_standard);
}

}  // namespace headlight
