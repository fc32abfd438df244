// The one path from any reader's geometry to a mesh that is ready to draw.
#pragma once

#include "mesh/raw_mesh.hpp"

namespace headlight {

struct PrepareOptions {
  NormalSource source = NormalSource::file;
  Given<double> crease_angle;      // if it was given, a file's smoothing groups are ignored
  bool keep_groups_apart = false;  // which costs a draw call for each
};

/// `raw` has at least one corner. Material indices from `material_count` on become none.
Mesh prepare(RawMesh raw, const PrepareOptions& options, std::size_t material_count);

/// A mesh of these points alone, which is never drawn but has bounds. Null if there are none.
std::shared_ptr<const Mesh> outline_of(std::vector<glm::vec3> points, const glm::dmat4& to_file);

}  // namespace headlight
