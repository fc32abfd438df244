// What a mesh file holds, in figures and names.
#pragma once

#include "mesh/raw_asset.hpp"

namespace headlight {

/// The figures count what is drawn in the default pose.
struct MeshSummary {
  std::size_t triangles = 0;
  std::size_t vertices = 0;  // distinct positions within each part
  std::size_t parts = 0;
  std::optional<std::pair<glm::dvec3, glm::dvec3>> box;  // in the file's own axes and unit
  bool watertight = false;
  std::vector<std::string> materials;
};

/// `asset` is as read_raw_asset() gives it.
MeshSummary summarise(const RawAsset& asset);

}  // namespace headlight
