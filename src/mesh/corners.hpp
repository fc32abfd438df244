// Values that belong to a triangle's corner and cannot be shared with its neighbours.
// Each function returns one value for each of the mesh's indices.
#pragma once

#include "mesh/mesh.hpp"

namespace headlight {

/// A vertex's value for each of the mesh's indices.
template <class Value>
std::vector<Value> at_corners(const Mesh& mesh, const std::vector<Value>& values) {
  std::vector<Value> result(mesh.indices.size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = values[mesh.indices[i]];
  return result;
}

/// What flat shading is evaluated with: the mean of the polygon's corners, and its normal.
struct FaceValues {
  std::vector<glm::vec3> centres;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> colors;  // empty if the mesh has none
};
FaceValues face_values(const Mesh& mesh);

/// Barycentric coordinates, each falling to 0 along one edge, unless that edge is only a diagonal.
std::vector<glm::vec3> outline_coordinates(const Mesh& mesh);

/// Along increasing u, averaged over a vertex's faces of the same handedness; w is that handedness.
std::vector<glm::vec4> generate_tangents(const Mesh& mesh, int uv_set);

}  // namespace headlight
