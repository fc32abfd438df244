#include "mesh/triangulate.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "mesh/point_tree.hpp"

namespace headlight {
namespace {

/// The corners in the coordinate plane that shows the polygon largest, counter-clockwise.
std::vector<glm::dvec2> flattened(std::span<const Index> polygon, const std::vector<glm::vec3>& positions,
                                  const glm::vec3& area) {
  const glm::vec3 size = glm::abs(area);
  int axis = size.x > size.y ? 0 : 1;
  if (size.z >= size[axis]) axis = 2;
  std::vector<glm::dvec2> points;
  points.reserve(polygon.size());
  for (const Index vertex : polygon) {
    points.emplace_back(positions[vertex][(axis + 1) % 3],
                        positions[vertex][(axis + 2) % 3] * (area[axis] < 0 ? -1.0 : 1.0));
  }
  return points;
}

bool is_convex(std::span<const Index> polygon, const std::vector<glm::vec3>& positions,
               const glm::vec3& area) {
  glm::vec3 before = positions[polygon[polygon.size() - 2]];
  glm::vec3 corner = positions[polygon.back()];
  for (const Index vertex : polygon) {
    const glm::dvec3 bend = glm::cross(corner - before, positions[vertex] - corner);
    if (glm::dot(bend, glm::dvec3(area)) < 0) return false;
    before = std::exchange(corner, positions[vertex]);
  }
  return true;
}

/// Ear clipping: Meisters 1975, "Polygons have ears". Only a reflex corner can spoil an ear, so those are
/// kept in a tree. A corner that is no ear is tried again only once a neighbour has been clipped.
template <class Emit>
void clip_ears(const std::vector<glm::dvec2>& points, const Emit& emit) {
  const std::size_t size = points.size();
  std::vector<std::size_t> previous(size);
  std::vector<std::size_t> next(size);
  const auto turn_at = [&](std::size_t i) { return turn(points[previous[i]], points[i], points[next[i]]); };
  std::vector<std::size_t> reflex;
  for (std::size_t i = 0; i < size; ++i) {
    previous[i] = (i + size - 1) % size;
    next[i] = (i + 1) % size;
    if (turn_at(i) <= 0) reflex.push_back(i);
  }
  PointTree spoilers(points, reflex);
  const auto is_ear = [&](std::size_t tip) {
    if (turn_at(tip) <= 0) return turn_at(tip) == 0;
    return !spoilers.any_inside(points[previous[tip]], points[tip], points[next[tip]]);
  };

  // Where a polygon touches itself, clipping one corner can free a distant one, so all are tried afresh a few
  // times. If that finds no ear either, the polygon crosses itself, and corners are taken as they come.
  int rounds_left = 16;
  std::set<std::size_t> untried;
  std::size_t tip = 1;
  for (std::size_t left = size; left > 2;) {
    if (untried.empty() && rounds_left-- > 0) {
      for (std::size_t i = 0; i < left; ++i, tip = next[tip]) untried.insert(untried.end(), tip);
    }
    if (left > 3 && rounds_left >= 0) {
      const auto ahead = untried.lower_bound(tip);
      tip = untried.extract(ahead != untried.end() ? ahead : untried.begin()).value();
      if (!is_ear(tip)) continue;
    }
    emit(previous[tip], tip, next[tip]);
    next[previous[tip]] = next[tip];
    previous[next[tip]] = previous[tip];
    spoilers.remove(tip);
    for (const std::size_t neighbour : {previous[tip], next[tip]}) {
      untried.insert(neighbour);
      if (turn_at(neighbour) > 0) spoilers.remove(neighbour);
    }
    tip = next[next[tip]];
    --left;
  }
}

}  // namespace

void triangulate(std::span<const Index> polygon, Mesh& mesh) {
  const std::vector<glm::vec3>& positions = mesh.vertices.positions;
  const std::size_t size = polygon.size();
  unsigned first = starts_face;
  const auto emit = [&](std::size_t a, std::size_t b, std::size_t c) {
    const auto outline = [&](std::size_t from, std::size_t to) {
      return from + 1 == to || from + 1 == to + size ? 1U : 0U;
    };
    mesh.indices.insert(mesh.indices.end(), {polygon[a], polygon[b], polygon[c]});
    mesh.triangle_flags.push_back(std::exchange(first, 0) | outline(a, b) | outline(b, c) << 1 |
                                  outline(c, a) << 2);
  };
  const glm::vec3 area = area_vector(polygon, positions);
  if (size == 3 || is_convex(polygon, positions, area)) {
    for (std::size_t i = 2; i < size; ++i) emit(0, i - 1, i);
  } else {
    clip_ears(flattened(polygon, positions, area), emit);
  }
}

}  // namespace headlight
