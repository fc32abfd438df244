#include "mesh/shapes.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "base/error.hpp"
#include "scene/fields.hpp"

namespace headlight {
namespace {

constexpr double pi = std::numbers::pi;

struct SurfacePoint {
  glm::dvec3 position;
  glm::dvec3 normal;
};

/// The same at 0 and 1, and exact at each quarter, so that seams and poles weld.
glm::dvec2 on_circle(double turns) {
  const double angle = 2 * pi * (turns - std::floor(turns));
  const glm::dvec2 point(std::cos(angle), std::sin(angle));
  return glm::mix(point, glm::dvec2(0), glm::lessThan(glm::abs(point), glm::dvec2(1e-12)));
}

/// Round +Y, with u = 0.5 facing +Z, so that the seam is at the back.
glm::dvec3 round_y(double u) {
  const glm::dvec2 point = on_circle(u);
  return {-point.y, 0, -point.x};
}

Index add_vertex(RawMesh& mesh, const SurfacePoint& point, const glm::dvec2& uv) {
  mesh.vertices.positions.emplace_back(point.position);
  mesh.vertices.normals.emplace_back(point.normal);
  mesh.vertices.uv.emplace_back(uv);
  return static_cast<Index>(mesh.vertices.positions.size() - 1);
}

/// A grid of quads over surface(u, v), whose front sees u to the right and v up. At a pole they are
/// triangles.
template <class Surface>
void add_patch(RawMesh& mesh, int columns, int rows, const Surface& surface) {
  const std::vector<glm::vec3>& positions = mesh.vertices.positions;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const glm::dvec2 uv = glm::dvec2(column, row) / glm::dvec2(columns, rows);
      const Index last = add_vertex(mesh, surface(uv.x, uv.y), uv);
      if (row == 0 || column == 0) continue;
      const Index below = last - columns - 1;
      const std::array quad{below - 1, below, last, last - 1};
      const std::size_t start = mesh.faces.corners.size();
      for (std::size_t i = 0; i < 4; ++i) {
        if (positions[quad[i]] != positions[quad[(i + 1) % 4]]) mesh.faces.corners.push_back(quad[i]);
      }
      mesh.faces.close_face(mesh.faces.corners.size() - start);
    }
  }
}

void add_square(RawMesh& mesh, int segments, const glm::dvec3& normal, const glm::dvec3& up,
                double distance) {
  add_patch(mesh, segments, segments, [&](double u, double v) {
    // From whole numbers, so that two sides of the cube agree exactly along their edge.
    const double steps = segments;
    const glm::dvec2 across = (2.0 * glm::round(glm::dvec2(u, v) * steps) - steps) / steps;
    return SurfacePoint{distance * normal + across.x * glm::cross(up, normal) + across.y * up, normal};
  });
}

void add_cap(RawMesh& mesh, int segments, double y) {
  for (int i = 0; i < segments; ++i) {
    const glm::dvec3 rim = round_y(static_cast<double>(y > 0 ? i : segments - i) / segments);
    mesh.faces.corners.push_back(
        add_vertex(mesh, {{rim.x, y, rim.z}, {0, y, 0}}, glm::dvec2(rim.x, -y * rim.z) / 2.0 + 0.5));
  }
  mesh.faces.close_face(segments);
}

SurfacePoint on_sphere(double u, double v) {
  const glm::dvec2 latitude = on_circle(v / 2);
  const glm::dvec3 point = round_y(u) * latitude.y - glm::dvec3(0, latitude.x, 0);
  return {point, point};
}

SurfacePoint on_torus(double u, double v) {
  constexpr double tube = 0.3;
  const glm::dvec2 round_tube = on_circle(v);
  const glm::dvec3 normal = round_y(u) * -round_tube.x - glm::dvec3(0, round_tube.y, 0);
  return {round_y(u) * (1 - tube) + normal * tube, normal};
}

/// A tube round the (2, 3) torus knot, the trefoil, facing +Z.
SurfacePoint on_knot(double u, double v) {
  constexpr double tube = 0.19;
  constexpr double scale = (1 - tube) / 3;
  const glm::dvec2 twice = on_circle(2 * u);
  const glm::dvec2 thrice = on_circle(3 * u);
  const glm::dvec3 radial(twice.y, twice.x, 0);
  const glm::dvec3 outwards = radial * thrice.x + glm::dvec3(0, 0, thrice.y);  // from the torus it lies on
  const glm::dvec3 along = glm::normalize(2 * (2 + thrice.x) * glm::dvec3(twice.x, -twice.y, 0) +
                                          3.0 * (glm::dvec3(0, 0, thrice.x) - radial * thrice.y));
  const glm::dvec2 round_tube = on_circle(v);
  const glm::dvec3 normal = outwards * round_tube.x + glm::cross(outwards, along) * round_tube.y;
  return {scale * (2.0 * radial + outwards) + tube * normal, normal};
}

bool is_curved(Shape shape) { return shape != Shape::cube && shape != Shape::plane; }

/// The quads of a shape's patch, along u and along v.
glm::ivec2 patch_size(Shape shape, std::optional<int> segments) {
  const int count = segments.value_or(is_curved(shape) ? 64 : 1);
  if (shape == Shape::sphere) return {count, std::max(count / 2, 2)};
  if (shape == Shape::torus) return {count, std::max(count / 2, 3)};
  if (shape == Shape::knot) return {4 * count, std::max(count / 2, 3)};
  return {count, shape == Shape::cylinder ? 1 : count};
}

}  // namespace

GeometryCount count_shape(Shape shape, std::optional<int> segments) {
  if (is_curved(shape) && segments && *segments < 3)
    throw bad_input("segments: a {} needs at least 3", word_for(shape));
  const glm::ivec2 size = patch_size(shape, segments);
  const GeometryCount count{(shape == Shape::cube ? 12.0 : 2.0) * size.x * size.y, 0, 1};
  require_within_limits(count, "segments of a " + word_for(shape));
  return count;
}

RawMesh make_shape(Shape shape, std::optional<int> segments) {
  count_shape(shape, segments);
  const glm::ivec2 size = patch_size(shape, segments);
  RawMesh mesh;
  switch (shape) {
    case Shape::sphere:
      add_patch(mesh, size.x, size.y, on_sphere);
      break;
    case Shape::torus:
      add_patch(mesh, size.x, size.y, on_torus);
      break;
    case Shape::knot:
      add_patch(mesh, size.x, size.y, on_knot);
      break;
    case Shape::cylinder:
      add_patch(mesh, size.x, 1, [](double u, double v) {
        return SurfacePoint{round_y(u) + glm::dvec3(0, 2 * v - 1, 0), round_y(u)};
      });
      for (const double y : {1.0, -1.0}) add_cap(mesh, size.x, y);
      break;
    case Shape::plane:
      add_square(mesh, size.x, {0, 1, 0}, {0, 0, -1}, 0);
      break;
    case Shape::cube:
      for (const double side : {1.0, -1.0}) {
        add_square(mesh, size.x, {0, 0, side}, {0, 1, 0}, 1);
        add_square(mesh, size.x, {side, 0, 0}, {0, 1, 0}, 1);
        add_square(mesh, size.x, {0, side, 0}, {0, 0, -side}, 1);
      }
      break;
  }
  return mesh;
}

std::optional<Shape> shape_named(std::string_view word) {
  const auto* found = std::ranges::find(words<Shape>, word);
  return found != words<Shape>.end() ? std::optional(static_cast<Shape>(found - words<Shape>.begin()))
                                     : std::nullopt;
}

}  // namespace headlight
