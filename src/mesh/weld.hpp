// Finding the vertices that share a position, and giving every corner a single index.
#pragma once

#include <bit>

#include "mesh/raw_mesh.hpp"

namespace headlight {

inline std::uint32_t position_hash(const glm::vec3& position) {
  // Adding zero turns -0 into 0, so that the two get one hash.
  const auto bits = [](float value) { return std::uint64_t{std::bit_cast<std::uint32_t>(value + 0.0F)}; };
  const std::uint64_t mixed = (bits(position.x) << 32 | bits(position.y)) * 0x9E3779B97F4A7C15U;
  return static_cast<std::uint32_t>(((mixed >> 32 ^ mixed ^ bits(position.z)) * 0xD6E8FEB86659FD93U) >> 32);
}

/// For each vertex, its site: the first vertex at the same position. Empty if no position repeats.
std::vector<Index> find_sites(const std::vector<glm::vec3>& positions);

/// Replaces each of `corners` by its site, and returns whether any two positions are the same.
bool move_to_sites(std::vector<Index>& corners, const std::vector<glm::vec3>& positions);

/// Leaves one vertex for each combination of position and attributes that a corner uses, and no others.
/// A corner that lacks an attribute gets zero, or white for a colour.
void merge_indices(RawMesh& mesh);

}  // namespace headlight
