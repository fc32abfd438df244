// How a mesh's faces fit together. `faces` here index sites, as find_sites() gives them, so equal
// positions have equal indices.
#pragma once

#include "mesh/raw_mesh.hpp"

namespace headlight {

enum class FaceRole : std::uint8_t {
  single,
  paired,  // it has a reversed twin, and each shows only its front
  repeat   // an earlier face is the same, so it is left out
};

/// One role a face, or none if every face is single.
std::vector<FaceRole> find_doubled_faces(const Faces& faces, std::size_t sites);

/// Whether every edge is used as often in one direction as in the other.
bool is_watertight(const Faces& faces);

struct Shells {
  std::size_t count = 0;
  bool outwards = false;  // each encloses a positive volume
};

/// The connected parts of a watertight mesh.
Shells survey_shells(const Faces& faces, const std::vector<glm::vec3>& positions);

}  // namespace headlight
