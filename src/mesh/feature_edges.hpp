// The edges that a line drawing of a mesh may show.
#pragma once

#include <array>

#include "mesh/mesh.hpp"

namespace headlight {

using BentEdge = std::array<Index, 4>;  // its ends, and the far corners of its two triangles

struct FeatureEdges {
  std::vector<std::array<Index, 2>> always;  // open borders, creases, and edges of more than two faces
  std::vector<BentEdge> smooth;              // these show where they are on a silhouette
};

/// Vertices at one position count as one, and winding does not matter.
FeatureEdges find_feature_edges(const Mesh& mesh, double crease_angle);

}  // namespace headlight
