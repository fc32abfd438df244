// Cutting polygons, concave ones too, into triangles.
#pragma once

#include <span>

#include "mesh/raw_mesh.hpp"

namespace headlight {

/// Appends the polygon's size - 2 triangles, and their flags, to `mesh`.
void triangulate(std::span<const Index> polygon, Mesh& mesh);

}  // namespace headlight
