#include "render/world/cull.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

namespace headlight {
namespace {

constexpr int side = 32;

/// Culls triangles that are given in pixels, with Y up, and returns the numbers of those that are kept.
std::set<std::size_t> kept(const std::vector<glm::vec2>& corners, Side drawn, Rect* covered = nullptr) {
  const auto mesh = std::make_shared<Mesh>();
  for (const glm::vec2& corner : corners) {
    mesh->indices.push_back(static_cast<Index>(mesh->indices.size()));
    mesh->vertices.positions.emplace_back(corner / float{side}, -1);
  }
  mesh->half_extent = glm::vec3(4);
  mesh->radius = 7;
  mesh->parts = {{0, corners.size()}};
  World world;
  world.meshes = {{mesh}};
  world.materials.emplace_back();
  world.primitives = {{0, mesh->parts.data(), 0, drawn}};
  std::vector<DrawRange> ranges{{world.primitives.data(), drawn, false, 0, corners.size()}};
  const View view{glm::dmat4(1), true, {side, side}, {0, side}, 0.1, 10};
  const CulledIndices culled = cull(world, view, {{0, 0}, {side, side}}, 1, ranges);
  if (covered != nullptr) *covered = culled.covered;
  std::set<std::size_t> triangles;
  for (const std::vector<Index>& piece : culled.pieces) {
    for (const Index index : piece) triangles.insert(index / 3);
  }
  return triangles;
}

bool covers_a_sample(const glm::vec2* corners) {
  for (int sample = 0; sample < side * side; ++sample) {
    const glm::dvec2 centre = glm::dvec2(sample % side, sample / side) + 0.5;
    int on_the_left = 0;
    for (int i = 0; i < 3; ++i) {
      const glm::dmat2 edges(glm::dvec2(corners[(i + 1) % 3] - corners[i]), centre - glm::dvec2(corners[i]));
      on_the_left += glm::determinant(edges) > 0 ? 1 : 0;
    }
    if (on_the_left % 3 == 0) return true;
  }
  return false;
}

TEST_CASE("no triangle that covers a sample is culled, and most of the others are") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::uniform_real_distribution<float> place(-8, side + 8);
  std::uniform_real_distribution<float> offset(-0.8F, 0.8F);
  std::vector<glm::vec2> corners;
  for (int i = 0; i < 3000; ++i) {
    const glm::vec2 centre{place(random), place(random)};
    for (int corner = 0; corner < 3; ++corner)
      corners.push_back(centre + glm::vec2{offset(random), offset(random)});
  }
  const std::set<std::size_t> survivors = kept(corners, Side::both);
  std::size_t visible = 0;
  for (std::size_t triangle = 0; triangle < corners.size() / 3; ++triangle) {
    if (!covers_a_sample(&corners[3 * triangle])) continue;
    ++visible;
    CHECK(survivors.contains(triangle));
  }
  CHECK(visible > 100);
  CHECK(survivors.size() - visible < (3000 - visible) / 2);
}

TEST_CASE("the side that is not drawn is culled") {
  const std::vector<glm::vec2> corners{{2, 2}, {9, 2}, {2, 9}, {12, 2}, {12, 9}, {19, 2}};
  CHECK(kept(corners, Side::front) == std::set<std::size_t>{0});
  CHECK(kept(corners, Side::back) == std::set<std::size_t>{1});
  CHECK(kept(corners, Side::both).size() == 2);
}

TEST_CASE("the covered rectangle holds the triangles, counted from the top") {
  Rect covered;
  kept({{10, 4}, {20, 4}, {10, 12}}, Side::both, &covered);
  CHECK(glm::all(glm::lessThanEqual(covered.low, {10, 20})));
  CHECK(glm::all(glm::greaterThanEqual(covered.high, {20, 28})));
  CHECK(covered.size().x * covered.size().y < side * side / 2);
}

}  // namespace
}  // namespace headlight
