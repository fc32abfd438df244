#include "mesh/raw_mesh.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace headlight {

void Faces::list_triangles(std::size_t corner_count) {
  for (Index end = 3; end <= corner_count; end += 3) ends.push_back(end);
}

void Faces::append(const Faces& more) {
  if (!ends.empty() || !more.ends.empty()) {
    if (ends.empty()) list_triangles(corners.size());
    for (std::size_t face = 1; face <= more.count(); ++face) {
      ends.push_back(static_cast<Index>(corners.size() + more.start(face)));
    }
  }
  corners.append_range(more.corners);
}

void RawMesh::color_face(std::size_t face, const glm::vec4& color) {
  indexed.colors.resize(faces.start(face), no_index);
  if (vertices.colors.empty() || vertices.colors.back() != color) vertices.colors.push_back(color);
  indexed.colors.resize(faces.start(face + 1), static_cast<Index>(vertices.colors.size() - 1));
}

void RawMesh::rescale_byte_colors() {
  std::vector<glm::vec4>& colors = vertices.colors;
  if (std::ranges::none_of(colors, [](const glm::vec4& c) { return std::max({c.r, c.g, c.b}) > 2; })) return;
  colors_encoded = true;
  for (glm::vec4& color : colors)
    color = glm::vec4(glm::vec3(color) / 255.0F, color.a > 1 ? color.a / 255 : color.a);
}

void RawMesh::become_point_cloud() {
  topology = Topology::points;
  faces.corners.resize(vertices.positions.size());
  std::ranges::iota(faces.corners, 0);
  for_each_attribute(
      [&](auto& values) {
        if (values.size() != vertices.positions.size()) values.clear();
      },
      vertices);
}

GeometryCount RawMesh::count() const {
  const auto corners = static_cast<double>(faces.corners.size());
  if (corners == 0) return {};
  std::set<int> materials;
  for (const MaterialRun& run : runs) materials.insert(run.material);
  const auto parts = static_cast<double>(std::max<std::size_t>(materials.size(), 1));
  if (topology != Topology::faces) return {0, corners, parts};
  return {corners - 2 * static_cast<double>(faces.count()), 0, parts};
}

}  // namespace headlight
