// Morph targets and skins, applied to a mesh's vertices.
#pragma once

#include "mesh/raw_asset.hpp"

namespace headlight {

/// Whether a pose changes the shape of the placement's mesh, and not only its place.
bool deforms(const RawAsset& asset, const Placement& placement);

/// The vertices of the placement's mesh in this pose. They are measured from the mesh's origin.
Vertices deformed_vertices(const RawAsset& asset, const Placement& placement,
                           const std::vector<PosedNode>& nodes);

/// From the space of those vertices to the file's.
glm::dmat4 transform_of(const Placement& placement, const std::vector<PosedNode>& nodes);

bool is_visible(const Placement& placement, const std::vector<PosedNode>& nodes);

}  // namespace headlight
