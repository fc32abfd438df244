// What scanners and exporters leave in a mesh that is no part of its shape.
#pragma once

#include "mesh/raw_mesh.hpp"

namespace headlight {

bool are_finite(const std::vector<glm::vec3>& positions);

/// Drops the faces, lines and points that use a vertex with no finite position, and makes a colour that is
/// not a number white. Returns how many vertices had either fault.
std::size_t drop_unsound_vertices(RawMesh& mesh);

/// Drops the faces that use one site twice, and so have no area, if they reach outside the box round the
/// others. `sites` are as find_sites() gives them. Returns whether it dropped any.
bool drop_stray_slivers(RawMesh& mesh, const std::vector<Index>& sites);

/// A cloud's points without the few that lie far from all the rest. Empty if there are no such strays.
std::vector<glm::vec3> without_strays(const std::vector<glm::vec3>& points);

}  // namespace headlight
