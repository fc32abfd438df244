// All that a mesh file holds, as its reader gives it.
#pragma once

#include "mesh/raw_mesh.hpp"
#include "mesh/rig.hpp"

namespace headlight {

/// One showing of a mesh.
struct Placement {
  std::size_t mesh = 0;
  glm::dmat4 transform{1};  // to its node's space, or to the file's if it has no node
  Index node = no_index;
  Index skin = no_index;  // whose joints place the mesh, instead of the node
  Index first_group = 0;
};

/// A set of materials that can replace the usual ones: KHR_materials_variants.
struct Variant {
  std::string name;
  std::map<int, int> materials = {};  // the replacement, by the material that it replaces
};

struct RawAsset {
  std::vector<RawMesh> meshes;
  std::optional<std::vector<Placement>> placements;  // by default each mesh once, where it is
  Rig rig;
  std::vector<Material> materials;
  std::vector<Variant> variants;
  /// What users know as parts: nodes with a mesh, OBJ objects and groups, 3MF objects, STL solids. At least
  /// one.
  std::vector<std::string> group_names;
  std::string unit;           // of length, in words; empty if the file has none
  glm::dmat4 to_standard{1};  // from the file's own axes and unit to those that its format is drawn in
  std::vector<std::string> warnings;
};

}  // namespace headlight
