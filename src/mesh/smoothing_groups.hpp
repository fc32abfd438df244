// Normals from a file's smoothing groups.
#pragma once

#include "mesh/raw_mesh.hpp"

namespace headlight {

/// If one crease angle gives what the mesh's groups ask for, returns it. Otherwise gives the mesh its
/// normals: at each corner, the area-weighted mean of the faces of that group at that position.
std::optional<double> apply_smoothing_groups(RawMesh& mesh);

}  // namespace headlight
