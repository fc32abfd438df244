// One model part of a 3MF package: its meshes, materials and components, as the XML gives them.
// 3MF Core Specification 1.3, with the Materials and Production extensions.
#pragma once

#include <set>

#include "mesh/readers/package.hpp"

namespace headlight {

/// A build item, or a component of an object.
struct ObjectReference {
  std::string part;  // the package's part that defines the object, by its normal name
  Index id = 0;
  glm::dmat4 transform{1};
};

struct PartObject {
  std::string name;
  RawMesh mesh;
  std::vector<ObjectReference> components;
};

struct ModelPart {
  std::map<Index, PartObject> objects;  // by id
  std::vector<ObjectReference> build;
  double meters = 1e-3;  // the length of its unit
};

/// What a slicer's project marks as not to be printed: modifiers, support blockers and negative volumes.
struct SlicerAids {
  std::map<Index, std::map<Index, Index>> triangles;  // by object: the last of each range, by its first
  std::set<std::pair<Index, Index>> components;       // the ids of an object and of its component
};

SlicerAids read_slicer_aids(Package& package);

/// Adds the part's materials, and any warnings, to `asset`. Meshes come without the triangles of `aids`.
ModelPart read_model_part(Package& package, const std::string& name, const SlicerAids& aids,
                          const MeshFile& file, RawAsset& asset);

}  // namespace headlight
