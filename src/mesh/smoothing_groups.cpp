#include "mesh/smoothing_groups.hpp"

#include <algorithm>
#include <unordered_map>

#include "mesh/weld.hpp"

namespace headlight {

std::optional<double> apply_smoothing_groups(RawMesh& mesh) {
  const Faces& faces = mesh.faces;
  std::vector<Index> groups(faces.count(), 0);
  for (std::size_t run = 0; run < mesh.smoothing.size(); ++run) {
    const std::size_t end = run + 1 < mesh.smoothing.size() ? mesh.smoothing[run + 1].first : groups.size();
    std::fill(groups.data() + mesh.smoothing[run].first, groups.data() + end, mesh.smoothing[run].group);
  }
  if (std::ranges::count(groups, groups[0]) == std::ssize(groups)) return groups[0] == 0 ? 0 : 180;

  const std::vector<Index> sites = find_sites(mesh.vertices.positions);
  std::vector<glm::vec3>& normals = mesh.vertices.normals;
  std::unordered_map<std::uint64_t, Index> shared;  // by group and site
  mesh.indexed.normals.clear();
  faces.for_each([&](std::size_t face, auto corners) {
    const glm::vec3 area = area_vector(corners, mesh.vertices.positions);
    if (groups[face] == 0) {
      mesh.indexed.normals.insert(mesh.indexed.normals.end(), corners.size(),
                                  static_cast<Index>(normals.size()));
      return normals.push_back(area);
    }
    for (const Index corner : corners) {
      const std::uint64_t key = std::uint64_t{groups[face]} << 32 | (sites.empty() ? corner : sites[corner]);
      const auto [entry, is_new] = shared.try_emplace(key, static_cast<Index>(normals.size()));
      if (is_new) normals.emplace_back(0);
      normals[entry->second] += area;
      mesh.indexed.normals.push_back(entry->second);
    }
  });
  return std::nullopt;
}

}  // namespace headlight
