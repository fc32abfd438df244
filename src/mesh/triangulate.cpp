#include "mesh/triangulate.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace headlight {
namespace {

double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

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

/// Ear clipping: Meisters 1975, "Polygons have ears". Only a reflex corner can spoil an ear, and these
/// are kept in order of x so that few need to be tried.
template <class Emit>
void clip_ears(const std::vector<glm::dvec2>& points, const Emit& emit) {
  const std::size_t size = points.size();
  std::vector<std::size_t> previous(size);
  std::vector<std::size_t> next(size);
  std::vector<std::size_t> reflex;
  for (std::size_t i = 0; i < size; ++i) {
    previous[i] = (i + size - 1) % size;
    next[i] = (i + 1) % size;
    if (turn(points[previous[i]], points[i], points[next[i]]) <= 0) reflex.push_back(i);
  }
  std::stable_sort(reflex.begin(), reflex.end(),
                   [&](std::size_t a, std::size_t b) { return points[a].x < points[b].x; });

  const auto is_ear = [&](std::size_t tip) {
    const glm::dvec2& a = points[previous[tip]];
    const glm::dvec2& b = points[tip];
    const glm::dvec2& c = points[next[tip]];
    if (turn(a, b, c) <= 0) return turn(a, b, c) == 0;
    const double left = std::min({a.x, b.x, c.x});
    const double right = std::max({a.x, b.x, c.x});
    auto other =
        std::partition_point(reflex.begin(), reflex.end(), [&](std::size_t i) { return points[i].x < left; });
    for (; other != reflex.end() && points[*other].x <= right; ++other) {
      const glm::dvec2& p = points[*other];
      if (next[previous[*other]] != *other || p == a || p == b || p == c)
        continue;  // clipped, or a hole's bridge
      if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
    }
    return true;
  };

  std::size_t tip = 1;
  bool hopeless = false;  // a whole round found no ear, so it crosses itself: take corners as they come
  for (std::size_t left = size, misses = 0; left > 2;) {
    hopeless = hopeless || misses > left;
    if (left > 3 && !hopeless && !is_ear(tip)) {
      tip = next[tip];
      ++misses;
      continue;
    }
    emit(previous[tip], tip, next[tip]);
    next[previous[tip]] = next[tip];
    previous[next[tip]] = previous[tip];
    tip = next[next[tip]];
    --left;
    misses = 0;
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
