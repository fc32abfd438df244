// Wavefront material libraries.
#pragma once

#include <map>

#include "mesh/readers/readers.hpp"

namespace headlight {

using MaterialIndices = std::map<std::string, int, std::less<>>;

/// Reads every library that the OBJ file names into `asset`, and returns each material's index by name.
MaterialIndices read_material_libraries(const MeshFile& obj, RawAsset& asset);

/// The materials of one library, in order.
std::vector<Material> read_mtl(const MeshFile& library);

}  // namespace headlight
