// The built-in shapes: centred, within [-1, 1], with exact normals and texture coordinates.
#pragma once

#include "mesh/raw_mesh.hpp"

namespace headlight {

RawMesh make_shape(Shape shape, std::optional<int> segments);

/// Refuses too few segments to make the shape, or enough to pass the limit on triangles.
GeometryCount count_shape(Shape shape, std::optional<int> segments);

std::optional<Shape> shape_named(std::string_view word);

}  // namespace headlight
