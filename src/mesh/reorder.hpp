// Putting a mesh's triangles in an order that is quick to draw.
#pragma once

#include "mesh/mesh.hpp"

namespace headlight {

/// Scanners often list triangles all over the surface, so that each vertex is shaded several times and
/// the framebuffer misses the cache. This groups such a mesh's triangles by place, within each part. It
/// costs less than it saves in one frame, so it depends on the mesh alone and every run draws the same order.
void gather_scattered_triangles(Mesh& mesh);

}  // namespace headlight
