#include "mesh/triangulate.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <numbers>
#include <numeric>
#include <random>

namespace headlight {
namespace {

Mesh triangulated(const std::vector<glm::vec3>& outline) {
  Mesh mesh;
  mesh.vertices.positions = outline;
  std::vector<Index> polygon(outline.size());
  std::ranges::iota(polygon, 0);
  triangulate(polygon, mesh);
  return mesh;
}

/// The shoelace formula, for a polygon in the XY plane.
double signed_area(const std::vector<glm::vec3>& outline) {
  double sum = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec3 a = outline[i];
    const glm::dvec3 b = outline[(i + 1) % outline.size()];
    sum += a.x * b.y - a.y * b.x;
  }
  return sum / 2;
}

/// Triangles that stray outside a polygon always add up to more than its area, once their signs are dropped.
double unsigned_area(const Mesh& mesh) {
  const std::vector<glm::vec3>& at = mesh.vertices.positions;
  double sum = 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
    sum += std::abs(signed_area({at[mesh.indices[i]], at[mesh.indices[i + 1]], at[mesh.indices[i + 2]]}));
  return sum;
}

std::vector<glm::vec3> random_star(unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> radius(0.1, 1);
  const unsigned corners = 4 + seed % 60;
  std::vector<glm::vec3> outline;
  for (unsigned i = 0; i < corners; ++i) {
    const double angle = (seed % 2 == 0 ? 2 : -2) * std::numbers::pi * i / corners;
    outline.emplace_back(radius(random) * glm::dvec3(std::cos(angle), std::sin(angle), 0));
  }
  return outline;
}

TEST_CASE("a concave polygon is covered exactly, whichever way it is wound") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const std::vector<glm::vec3> outline = random_star(seed);
    const Mesh mesh = triangulated(outline);
    CHECK(mesh.indices.size() == 3 * (outline.size() - 2));
    CHECK(unsigned_area(mesh) == doctest::Approx(std::abs(signed_area(outline))));
  }
}

TEST_CASE("a U is covered exactly, though no corner can see all the others") {
  CHECK(unsigned_area(triangulated(
            {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {2, 3, 0}, {2, 1, 0}, {1, 1, 0}, {1, 3, 0}, {0, 3, 0}})) == 7);
}

TEST_CASE("only a polygon's own edges are flagged as its outline") {
  const std::vector<glm::vec3> outline = random_star(17);
  const Mesh mesh = triangulated(outline);
  REQUIRE(mesh.triangle_flags.size() == outline.size() - 2);
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const Index next = mesh.indices[corner - corner % 3 + (corner + 1) % 3];
    const bool flagged = (mesh.triangle_flags[corner / 3] >> corner % 3 & 1) != 0;
    CHECK(flagged == (next == (mesh.indices[corner] + 1) % outline.size()));
  }
}

TEST_CASE("a polygon with no area still gives its count of triangles") {
  CHECK(triangulated({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {1, 0, 0}}).indices.size() == 9);
}

}  // namespace
}  // namespace headlight
