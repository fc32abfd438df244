#include "mesh/corners.hpp"

#include <span>

#include "mesh/raw_mesh.hpp"

namespace headlight {
namespace {

unsigned flags_of(const Mesh& mesh, std::size_t triangle) {
  return mesh.triangle_flags.empty() ? whole_outline | starts_face : mesh.triangle_flags[triangle];
}

}  // namespace

FaceValues face_values(const Mesh& mesh) {
  const Vertices& vertices = mesh.vertices;
  const std::size_t triangles = mesh.indices.size() / 3;
  FaceValues values;
  values.centres.reserve(mesh.indices.size());
  values.normals.reserve(mesh.indices.size());
  for (std::size_t triangle = 0; triangle < triangles;) {
    glm::dvec3 centre(0);
    glm::dvec4 color(0);
    glm::vec3 area(0);
    double corners = 0;
    do {
      const std::span<const Index> three(&mesh.indices[3 * triangle], 3);
      area += area_vector(three, vertices.positions);
      for (unsigned i = 0; i < 3; ++i) {  // each corner of a polygon starts one edge of its outline
        if ((flags_of(mesh, triangle) >> i & 1U) == 0) continue;
        centre += vertices.positions[three[i]];
        if (!vertices.colors.empty()) color += vertices.colors[three[i]];
        ++corners;
      }
      ++triangle;
    } while (triangle < triangles && (flags_of(mesh, triangle) & starts_face) == 0);
    values.centres.resize(3 * triangle, centre / corners);
    values.normals.resize(3 * triangle, unit_or_zero(area));
    if (!vertices.colors.empty()) values.colors.resize(3 * triangle, color / corners);
  }
  return values;
}

std::vector<glm::vec3> outline_coordinates(const Mesh& mesh) {
  std::vector<glm::vec3> coordinates(mesh.indices.size());
  for (std::size_t corner = 0; corner < coordinates.size(); ++corner) {
    for (unsigned edge = 0; edge < 3; ++edge) {
      const bool diagonal = (flags_of(mesh, corner / 3) >> edge & 1U) == 0;
      coordinates[corner][static_cast<int>(edge)] = diagonal || corner % 3 == (edge + 2) % 3 ? 1 : 0;
    }
  }
  return coordinates;
}

// Lengyel 2001, "Computing Tangent Space Basis Vectors for an Arbitrary Mesh".
std::vector<glm::vec4> generate_tangents(const Mesh& mesh, int uv_set) {
  const std::vector<glm::vec3>& positions = mesh.vertices.positions;
  const std::vector<glm::vec2>& uv =
      uv_set == 1 && !mesh.vertices.uv2.empty() ? mesh.vertices.uv2 : mesh.vertices.uv;
  std::vector<glm::vec4> tangents(mesh.indices.size(), glm::vec4(0));
  std::vector<glm::vec3> sums(2 * positions.size(), glm::vec3(0));
  const auto sum_at = [&](std::size_t corner) -> glm::vec3& {
    return sums[std::size_t{2} * mesh.indices[corner] + (tangents[corner].w < 0 ? 1 : 0)];
  };
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const Index* three = &mesh.indices[first];
    const glm::vec3 edge1 = positions[three[1]] - positions[three[0]];
    const glm::vec3 edge2 = positions[three[2]] - positions[three[0]];
    const glm::vec2 step1 = uv[three[1]] - uv[three[0]];
    const glm::vec2 step2 = uv[three[2]] - uv[three[0]];
    const float hand = step1.x * step2.y < step2.x * step1.y ? -1 : 1;
    const glm::vec3 weighted =
        hand * unit_or_zero(edge1 * step2.y - edge2 * step1.y) * glm::length(glm::cross(edge1, edge2));
    for (std::size_t corner = first; corner < first + 3; ++corner) {
      tangents[corner].w = hand;
      sum_at(corner) += weighted;
    }
  }
  for (std::size_t corner = 0; corner < tangents.size(); ++corner) {
    tangents[corner] = glm::vec4(unit_or_zero(sum_at(corner)), tangents[corner].w);
  }
  return tangents;
}

}  // namespace headlight
