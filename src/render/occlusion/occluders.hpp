// The geometry that hides the sky, in the unit sphere that holds it, with no more detail than a depth map can
// show.
#pragma once

#include "mesh/mesh.hpp"

namespace headlight {

constexpr int depth_map_side = 256;
constexpr float depth_texel = 2.04F / depth_map_side;

struct Occluders {
  std::vector<glm::vec3> positions;
  std::vector<Index> triangles;

  /// Adds a simplified copy of the triangles that the mesh's indices from `first` up to `end` make.
  void add(const Mesh& mesh, std::size_t first, std::size_t end, const glm::mat4& to_unit);
};

}  // namespace headlight
