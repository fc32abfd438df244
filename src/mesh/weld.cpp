#include "mesh/weld.hpp"

#include <algorithm>
#include <utility>

namespace headlight {
namespace {

/// values[sources[i]] for each i.
template <class T>
std::vector<T> gathered(const std::vector<T>& values, const std::vector<Index>& sources) {
  std::vector<T> result(sources.size());
  const T missing(std::is_same_v<T, glm::vec4> ? 1 : 0);  // white, for a colour
  for (std::size_t i = 0; i < sources.size(); ++i)
    result[i] = sources[i] < values.size() ? values[sources[i]] : missing;
  return result;
}

/// Numbers the vertices in the order of first use. Returns each new one's first corner, and fills
/// `position_of` with the index that its position had.
std::vector<Index> number_vertices(RawMesh& mesh, std::vector<Index>& position_of) {
  std::vector<const std::vector<Index>*> lists;
  for_each_attribute(
      [&](const std::vector<Index>& indices) {
        if (!indices.empty()) lists.push_back(&indices);
      },
      mesh.indexed);
  std::vector<Index> first_corner;
  std::vector<Index> latest(mesh.vertices.positions.size(), no_index);  // by position
  std::vector<Index> earlier;                                           // by vertex: the previous one there
  constexpr int longest_search = 8;  // a repeat that is missed costs only a vertex
  std::vector<Index>& corners = mesh.faces.corners;
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    const Index position = corners[corner];
    const auto matches = [&](Index vertex) {
      return std::ranges::all_of(
          lists, [&](auto* list) { return (*list)[first_corner[vertex]] == (*list)[corner]; });
    };
    Index vertex = latest[position];
    for (int tries = 1; vertex != no_index && !matches(vertex); ++tries)
      vertex = tries < longest_search ? earlier[vertex] : no_index;
    if (vertex == no_index) {
      vertex = static_cast<Index>(first_corner.size());
      first_corner.push_back(static_cast<Index>(corner));
      position_of.push_back(position);
      earlier.push_back(std::exchange(latest[position], vertex));
    }
    corners[corner] = vertex;
  }
  return first_corner;
}

bool uses_every_vertex(const RawMesh& mesh) {
  std::vector<std::uint8_t> used(mesh.vertices.positions.size());
  for (const Index vertex : mesh.faces.corners) used[vertex] = 1;
  return !std::ranges::contains(used, 0);
}

}  // namespace

std::vector<Index> find_sites(const std::vector<glm::vec3>& positions) {
  // Open addressing. An entry's spare high bits hold those of its hash, which saves fetching most positions.
  const auto mask = static_cast<Index>(std::bit_ceil(positions.size() * 3 / 2 + 2) - 1);
  std::vector<Index> table(std::size_t{mask} + 1, no_index);
  std::vector<Index> sites(positions.size());
  bool repeats = false;
  constexpr std::size_t lookahead = 16;
  for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
    if (vertex + lookahead < positions.size())
      __builtin_prefetch(&table[position_hash(positions[vertex + lookahead]) & mask]);
    const std::uint32_t hash = position_hash(positions[vertex]);
    const auto is_another = [&](Index entry) {
      return entry != no_index && ((entry ^ hash) > mask || positions[entry & mask] != positions[vertex]);
    };
    Index slot = hash & mask;
    while (is_another(table[slot])) slot = (slot + 1) & mask;
    if (table[slot] == no_index) table[slot] = (hash & ~mask) | static_cast<Index>(vertex);
    sites[vertex] = table[slot] & mask;
    repeats = repeats || sites[vertex] != vertex;
  }
  if (!repeats) return {};
  return sites;
}

bool move_to_sites(std::vector<Index>& corners, const std::vector<glm::vec3>& positions) {
  const std::vector<Index> sites = find_sites(positions);
  if (sites.empty()) return false;
  for (Index& corner : corners) corner = sites[corner];
  return true;
}

void merge_indices(RawMesh& mesh) {
  bool indexed_apart = false;
  for_each_attribute(
      [&](const auto& values, std::vector<Index>& indices) {
        if (values.empty()) indices.clear();
        if (!indices.empty()) indices.resize(mesh.faces.corners.size(), no_index);
        indexed_apart = indexed_apart || !indices.empty();
      },
      mesh.vertices, mesh.indexed);
  if (!indexed_apart && uses_every_vertex(mesh)) return;

  std::vector<Index> position_of;
  const std::vector<Index> first_corner = number_vertices(mesh, position_of);
  mesh.vertices.positions = gathered(mesh.vertices.positions, position_of);
  for_each_attribute(
      [&](auto& values, const std::vector<Index>& indices) {
        if (!values.empty())
          values = gathered(values, indices.empty() ? position_of : gathered(indices, first_corner));
      },
      mesh.vertices, mesh.indexed);
  mesh.indexed = {};
}

}  // namespace headlight
