#include "mesh/normals.hpp"

#include <doctest/doctest.h>

#include <limits>

#include "mesh/prepare.hpp"

namespace headlight {
namespace {

/// Two triangles that share the edge from the origin along Y, and whose normals are `degrees` apart. The
/// second has `width` times the area of the first.
Mesh folded(float degrees, float width, double crease_angle) {
  const float angle = glm::radians(degrees);
  RawMesh raw;
  raw.vertices.positions = {
      {0, 0, 0}, {0, 1, 0}, {-1, 0, 0}, width * glm::vec3(std::cos(angle), 0, -std::sin(angle))};
  raw.faces.corners = {0, 1, 2, 1, 0, 3};
  return prepare(raw, {NormalSource::file, {crease_angle}}, 0);
}

glm::vec3 normal_at(const Mesh& mesh, std::size_t corner) {
  return mesh.vertices.normals[mesh.indices[corner]];
}

TEST_CASE("within the crease angle, a normal is the mean of its faces' by area") {
  const glm::vec3 second(0.5, 0, std::sqrt(0.75));
  const Mesh mesh = folded(30, 3, 31);
  CHECK(mesh.vertices.positions.size() == 4);
  CHECK(glm::distance(normal_at(mesh, 0), glm::normalize(glm::vec3(0, 0, 1) + 3.0F * second)) < 1e-5);
  CHECK(glm::distance(normal_at(mesh, 5), second) < 1e-5);
}

TEST_CASE("past the crease angle, the edge is split and each face keeps its own normal") {
  const Mesh mesh = folded(30, 3, 29);
  CHECK(mesh.vertices.positions.size() == 6);
  CHECK(glm::distance(normal_at(mesh, 0), {0, 0, 1}) < 1e-5);
  CHECK(glm::distance(normal_at(mesh, 4), {0.5, 0, std::sqrt(0.75)}) < 1e-5);
}

TEST_CASE("a file's normals become unit length, or zero where they have no direction") {
  std::vector<glm::vec3> normals{{0, 5, 0}, {1e-30, 0, 0}};
  CHECK(clean_normals(normals));
  CHECK(glm::distance(normals[0], {0, 1, 0}) + glm::distance(normals[1], {1, 0, 0}) < 1e-6);
  normals = {{0, 0, 0}, {std::numeric_limits<float>::quiet_NaN(), 1, 0}};
  CHECK_FALSE(clean_normals(normals));
  CHECK((normals == std::vector<glm::vec3>(2, glm::vec3(0))));
}

TEST_CASE("a face is reversed if all its normals point out of its back") {
  const Vertices vertices{
      {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<glm::vec3>(3, {0, 0, -1}), {}, {}, {}, {}};
  Faces faces{{0, 1, 2, 0, 2, 1}, {}};
  rewind_against_normals(faces, vertices);
  CHECK(area_vector(faces[0], vertices.positions).z == -1);
  CHECK(area_vector(faces[1], vertices.positions).z == -1);
}

}  // namespace
}  // namespace headlight
