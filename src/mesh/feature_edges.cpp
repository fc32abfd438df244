#include "mesh/feature_edges.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "mesh/weld.hpp"

namespace headlight {
namespace {

/// One triangle's use of an edge, listed under the edge's lower end.
using Use = std::pair<Index, Index>;  // the higher end, and the triangle's far corner

template <class Visit>
void for_each_use(const Mesh& mesh, const std::vector<Index>& sites, const Visit& visit) {
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    std::array<Index, 3> corners{mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]};
    for (Index& corner : corners) corner = sites.empty() ? corner : sites[corner];
    std::ranges::sort(corners);
    const auto [a, b, c] = corners;
    if (a == b || b == c) continue;
    visit(a, Use(b, c));
    visit(a, Use(c, b));
    visit(b, Use(c, a));
  }
}

void classify(const Mesh& mesh, Index low, std::span<const Use> uses, double least_cosine,
              std::vector<BentEdge>& creases, FeatureEdges& edges) {
  const Index high = uses[0].first;
  if (uses.size() != 2) return edges.always.push_back({low, high});
  const auto from_low = [&](Index vertex) {
    return glm::dvec3(mesh.vertices.positions[vertex]) - glm::dvec3(mesh.vertices.positions[low]);
  };
  const glm::dvec3 one = glm::cross(from_low(high), from_low(uses[0].second));
  const glm::dvec3 other = glm::cross(from_low(uses[1].second), from_low(high));
  // A sliver's normal is mostly rounding. The mesh is about 1 in size.
  const double least_area = 1e-6 * glm::length(from_low(high));
  const bool has_sliver = std::min(glm::length(one), glm::length(other)) < least_area;
  const double cosine =
      has_sliver ? least_cosine : glm::dot(one, other) / (glm::length(one) * glm::length(other));
  if (cosine < 1 - 1e-10)
    (cosine < least_cosine ? creases : edges.smooth).push_back({low, high, uses[0].second, uses[1].second});
}

/// The noise of a scan gives short creases that lead nowhere. They count as smooth. A part's creases form
/// loops.
void add_creases(const Mesh& mesh, const std::vector<BentEdge>& creases, FeatureEdges& edges) {
  struct Chain {
    Index root;
    float length = 0;
    bool has_loop = false;
  };
  const std::vector<glm::vec3>& positions = mesh.vertices.positions;
  std::vector<Chain> chains(positions.size());
  for (Index i = 0; i < chains.size(); ++i) chains[i].root = i;
  const auto chain_of = [&](Index vertex) -> Chain& {
    while (chains[vertex].root != vertex) vertex = chains[vertex].root = chains[chains[vertex].root].root;
    return chains[vertex];
  };
  for (const BentEdge& crease : creases) {
    Chain& one = chain_of(crease[0]);
    Chain& other = chain_of(crease[1]);
    one.has_loop = one.has_loop || other.has_loop || &one == &other;
    one.length +=
        glm::distance(positions[crease[0]], positions[crease[1]]) + (&one == &other ? 0 : other.length);
    other.root = one.root;
  }
  for (const BentEdge& crease : creases) {
    const Chain& chain = chain_of(crease[0]);
    if (chain.has_loop || chain.length > 0.1F * mesh.radius) {
      edges.always.push_back({crease[0], crease[1]});
    } else {
      edges.smooth.push_back(crease);
    }
  }
}

}  // namespace

FeatureEdges find_feature_edges(const Mesh& mesh, double crease_angle) {
  const std::vector<Index> sites = find_sites(mesh.vertices.positions);
  std::vector<std::size_t> ends(mesh.vertices.positions.size());
  for_each_use(mesh, sites, [&](Index low, const Use&) { ++ends[low]; });
  std::vector<Use> uses(std::reduce(ends.begin(), ends.end()));
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
  for_each_use(mesh, sites, [&](Index low, const Use& use) { uses[ends[low]++] = use; });

  FeatureEdges edges;
  std::vector<BentEdge> creases;
  const double least_cosine = std::cos(glm::radians(crease_angle)) - 1e-6;
  for (Index low = 0; low < ends.size(); ++low) {
    Use* first = uses.data() + (low > 0 ? ends[low - 1] : 0);
    std::sort(first, uses.data() + ends[low]);
    Use* end = std::unique(first, uses.data() + ends[low]);  // a face that is there twice counts once
    while (first != end) {
      Use* next = std::find_if(first, end, [&](const Use& use) { return use.first != first->first; });
      classify(mesh, low, {first, next}, least_cosine, creases, edges);
      first = next;
    }
  }
  add_creases(mesh, creases, edges);
  return edges;
}

}  // namespace headlight
