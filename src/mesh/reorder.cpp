#include "mesh/reorder.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>
#include <span>

namespace headlight {
namespace {

constexpr std::size_t sampled_indices = std::size_t{3} * 4096;

/// Judges by how many vertices are shaded for each triangle of a sample: 0.5 is ideal, and 3 the worst.
bool is_scattered(std::span<const Index> indices, std::size_t vertex_count) {
  if (indices.size() < 2 * sampled_indices) return false;
  const Index* middle = &indices[indices.size() / 6 * 3];
  return meshopt_analyzeVertexCache(middle, sampled_indices, vertex_count, 256, 0, 0).acmr > 1.3F;
}

/// A counting sort by the cell of a coarse grid. meshoptimizer's orders are better, but take several times as
/// long.
void sort_by_place(std::span<Index> indices, const Mesh& mesh) {
  constexpr double triangles_per_cell = 32;  // a GPU reuses vertices only among about this many
  const std::size_t triangles = indices.size() / 3;
  // A surface crosses about 3 x side x side cells.
  const int side = std::clamp(
      static_cast<int>(std::sqrt(static_cast<double>(triangles) / (3 * triangles_per_cell))), 1, 128);
  const glm::vec3 scale = 0.499F * static_cast<float>(side) / glm::max(mesh.half_extent, 1e-6F);
  std::vector<Index> cells(triangles);
  std::vector<Index> next(std::size_t{1} * side * side * side + 1);
  for (std::size_t i = 0; i < triangles; ++i) {
    const glm::ivec3 cell = (mesh.vertices.positions[indices[3 * i]] + mesh.half_extent) * scale;
    cells[i] = (cell.y * side + cell.z) * side + cell.x;
    ++next[cells[i] + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  const std::vector<Index> before(indices.begin(), indices.end());
  for (std::size_t i = 0; i < triangles; ++i)
    std::copy_n(&before[3 * i], 3, &indices[std::size_t{3} * next[cells[i]]++]);
}

}  // namespace

void gather_scattered_triangles(Mesh& mesh) {
  // Where faces may overlap in one plane and look different, as an inlay does, the first in the file is seen.
  if (!mesh.one_shell || !mesh.vertices.colors.empty() || !mesh.vertices.uv.empty()) return;
  if (!mesh.triangle_flags.empty()) return;  // a polygon's triangles stay together
  for (const Part& part : mesh.parts) {
    const std::span<Index> indices = std::span(mesh.indices).subspan(part.first, part.count);
    if (is_scattered(indices, mesh.vertices.positions.size())) sort_by_place(indices, mesh);
  }
}

}  // namespace headlight
