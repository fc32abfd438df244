// The sky that a whole plane sees. Its texels are dense near the occluders, and ever wider out to the
// horizon: the point at p along an axis is at p / (1 + |p|) in the map. shaders/occlusion.glsl reads it.
#pragma once

#include <array>

#include "render/occlusion/depth_map.hpp"

namespace headlight {

constexpr int plane_map_side = 128;

class PlaneMap {
 public:
  /// The plane through `point`, seen from the side that `normal` points to. Both are in the unit sphere's
  /// space.
  PlaneMap(const glm::dvec3& point, const glm::dvec3& normal);

  void gather(const DepthMaps& maps, int first_row, int end_row);

  /// The share of the sky that each texel sees, row by row.
  [[nodiscard]] std::vector<float> shares() const;

  /// Its Z is the normal, and its X and Y are the p above.
  glm::dmat4 to_unit;

 private:
  /// For each texel, the weight of the hidden directions, and that times their occluders' distances.
  std::vector<glm::vec2> hidden_;
  float total_ = 0;  // the weight of all the directions, which is the same for every texel
};

}  // namespace headlight
