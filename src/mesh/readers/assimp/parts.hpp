// The steps from an AssimpScene to an asset. The scene came from another process, so all of it is checked.
#pragma once

#include "mesh/decoders/assimp_scene.hpp"
#include "mesh/readers/readers.hpp"
#include "mesh/readers/uv_sets.hpp"

namespace headlight {

/// The file's bytes, as assimp is to be given them.
std::string mended_for_assimp(const MeshFile& file);

/// Fills in the asset's materials, and returns the sets of texture coordinates that each one uses. The entry
/// is empty for a material that assimp has made up, and the file does not have.
std::vector<std::optional<UvSets>> read_materials(AssimpScene& scene, const MeshFile& file, RawAsset& asset);

/// Fills in the asset's rig, placements, axes and unit.
void read_nodes(const AssimpScene& scene, const MeshFile& file, RawAsset& asset);

}  // namespace headlight
