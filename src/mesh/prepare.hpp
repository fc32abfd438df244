// The one path from any reader's geometry to a mesh that is ready to draw.
#pragma once

#include "mesh/raw_mesh.hpp"

namespace headlight {

struct NormalOptions {
  NormalSource source = NormalSource::file;
  double crease_angle = 0;
};

/// `raw` has at least one corner. Material indices from `material_count` on become none.
Mesh prepare(RawMesh raw, const NormalOptions& normals, std::size_t material_count);

}  // namespace headlight
