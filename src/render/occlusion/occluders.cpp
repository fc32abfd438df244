#include "render/occlusion/occluders.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <span>

#include "mesh/weld.hpp"

namespace headlight {
namespace {

/// Collapsing edges is slow. So a large mesh first has the vertices within each texel merged, which is quick,
/// and bounds the number of edges that are left.
void simplify(const std::vector<glm::vec3>& positions, std::vector<Index>& indices) {
  constexpr std::size_t worth_collapsing = std::size_t{3} * 3000;
  constexpr std::size_t worth_merging = std::size_t{3} * 100'000;
  if (indices.size() < worth_collapsing) return;
  const float texel =
      depth_texel /
      std::max(meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(glm::vec3)), depth_texel);
  move_to_sites(indices, positions);  // a seam would hold its vertices in place
  if (indices.size() > worth_merging) {
    indices.resize(meshopt_simplifySloppy(indices.data(), indices.data(), indices.size(), &positions[0].x,
                                          positions.size(), sizeof(glm::vec3), 0, 1.3F * texel, nullptr));
  }
  indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &positions[0].x,
                                  positions.size(), sizeof(glm::vec3), 0, 0.3F * texel, 0, nullptr));
}

}  // namespace

void Occluders::add(const Mesh& mesh, std::size_t first, std::size_t end, const glm::mat4& to_unit) {
  const std::span own = std::span(mesh.indices).subspan(first, end - first);
  if (own.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(own);
  std::vector<glm::vec3> placed(highest - lowest + 1);
  for (Index i = lowest; i <= highest; ++i)
    placed[i - lowest] = to_unit * glm::vec4(mesh.vertices.positions[i], 1);
  std::vector<Index> indices(own.begin(), own.end());
  for (Index& index : indices) index -= lowest;
  simplify(placed, indices);
  std::vector<Index> numbers(placed.size(), no_index);
  for (const Index index : indices) {
    if (numbers[index] == no_index) {
      numbers[index] = static_cast<Index>(positions.size());
      positions.push_back(placed[index]);
    }
    triangles.push_back(numbers[index]);
  }
}

}  // namespace headlight
