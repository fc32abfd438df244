#include "mesh/repair.hpp"

#include <algorithm>
#include <atomic>
#include <glm/gtc/vec1.hpp>
#include <utility>

#include "base/threads.hpp"

namespace headlight {
namespace {

template <class Vector>
bool is_sound(const Vector& value) {
  constexpr auto limit = static_cast<float>(4 * largest_coordinate);  // positions are measured from an origin
  bool sound = true;
  for (int i = 0; i < Vector::length(); ++i) sound &= std::abs(value[i]) <= limit;
  return sound;
}

/// Keeps the faces, lines or points for whose corners `keeps` is true.
template <class Keeps>
void keep_elements(RawMesh& mesh, const Keeps& keeps) {
  const bool faces = mesh.topology == Topology::faces;
  const std::size_t size = mesh.topology == Topology::lines ? 2 : 1;
  const Faces all = std::exchange(mesh.faces, {});
  const CornerIndices indexed = std::exchange(mesh.indexed, {});
  std::vector<std::size_t> kept_before;  // by what a run counts in: faces, or else corners
  for (std::size_t i = 0; i < (faces ? all.count() : all.corners.size() / size); ++i) {
    const std::span<const Index> corners = faces ? all[i] : std::span(all.corners).subspan(size * i, size);
    kept_before.insert(kept_before.end(), size, faces ? mesh.faces.count() : mesh.faces.corners.size());
    if (!keeps(corners)) continue;
    for (const Index& corner : corners) {
      const std::size_t at = &corner - all.corners.data();
      mesh.faces.corners.push_back(corner);
      for_each_attribute(
          [&](std::vector<Index>& to, const std::vector<Index>& from) {
            if (!from.empty()) to.push_back(at < from.size() ? from[at] : no_index);
          },
          mesh.indexed, indexed);
    }
    if (faces) mesh.faces.close_face(corners.size());
  }
  kept_before.push_back(faces ? mesh.faces.count() : mesh.faces.corners.size());
  for (MaterialRun& run : mesh.runs) run.first = kept_before[run.first];
  for (SmoothingRun& run : mesh.smoothing) run.first = kept_before[run.first];
}

/// The value that `share` of the points' measures lie below, judged by a sample of them.
template <class Measure>
float quantile(const std::vector<glm::vec3>& points, double share, const Measure& measure) {
  constexpr std::size_t sample_size = 4096;
  std::vector<float> values;
  for (std::size_t i = 0; i < points.size(); i += points.size() / sample_size + 1)
    values.push_back(measure(points[i]));
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace

bool are_finite(const std::vector<glm::vec3>& positions) {
  // The floats are taken as one list, so that the loop vectorises.
  const auto* first = reinterpret_cast<const float*>(positions.data());
  unsigned unsound = 0;
  for (const float value : std::span(first, 3 * positions.size()))
    unsound |= is_sound(glm::vec1(value)) ? 0U : 1U;
  return unsound == 0;
}

std::size_t drop_unsound_vertices(RawMesh& mesh) {
  const auto replace_unsound = []<class Vector>(std::vector<Vector>& values, float replacement) {
    std::size_t count = 0;
    for (Vector& value : values) {
      if (is_sound(value)) continue;
      value = Vector(replacement);
      ++count;
    }
    return count;
  };
  Vertices& vertices = mesh.vertices;
  replace_unsound(vertices.uv, 0);
  replace_unsound(vertices.uv2, 0);
  const std::size_t colors = replace_unsound(vertices.colors, 1);
  if (are_finite(vertices.positions)) return colors;
  keep_elements(mesh, [&](std::span<const Index> corners) {
    return std::ranges::all_of(corners, [&](Index i) { return is_sound(vertices.positions[i]); });
  });
  return std::max(colors, replace_unsound(vertices.positions, 0));
}

bool drop_stray_slivers(RawMesh& mesh, const std::vector<Index>& sites) {
  const auto is_sliver = [&](auto corners) {
    if (corners.size() != 3) return false;
    const glm::uvec3 own(corners[0], corners[1], corners[2]);
    const glm::uvec3 at = sites.empty() ? own : glm::uvec3(sites[own.x], sites[own.y], sites[own.z]);
    return at.x == at.y || at.y == at.z || at.z == at.x;
  };
  std::atomic<bool> any = false;
  parallel_ranges(mesh.faces.count(), std::size_t{1} << 17, [&](std::size_t first, std::size_t end) {
    bool found = false;
    mesh.faces.for_range(first, end,
                         [&](std::size_t /*face*/, auto corners) { found |= is_sliver(corners); });
    if (found) any = true;
  });
  if (!any) return false;

  const std::vector<glm::vec3>& positions = mesh.vertices.positions;
  std::vector<std::uint8_t> in_true_face(positions.size());
  mesh.faces.for_each([&](std::size_t /*face*/, auto corners) {
    if (is_sliver(corners)) return;
    for (const Index corner : corners) in_true_face[corner] = 1;
  });
  glm::vec3 low(std::numeric_limits<float>::infinity());
  glm::vec3 high = -low;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (in_true_face[i] == 0) continue;
    low = glm::min(low, positions[i]);
    high = glm::max(high, positions[i]);
  }
  const auto is_inside = [&](const glm::vec3& position) {
    return glm::clamp(position, low, high) == position;
  };
  if (low.x > high.x || std::ranges::all_of(positions, is_inside)) return false;
  keep_elements(mesh, [&](std::span<const Index> corners) {
    return std::ranges::all_of(corners, [&](Index i) { return is_inside(positions[i]); });
  });
  return true;
}

// A stray is over three times as far from the median point as 98% of the points are.
std::vector<glm::vec3> without_strays(const std::vector<glm::vec3>& points) {
  constexpr std::size_t fewest_points = 100;
  if (points.size() < fewest_points) return {};
  glm::vec3 centre(0);
  for (int axis = 0; axis < 3; ++axis)
    centre[axis] = quantile(points, 0.5, [&](const glm::vec3& point) { return point[axis]; });
  const auto distance = [&](const glm::vec3& point) { return glm::distance(point, centre); };
  const float reach = 3 * quantile(points, 0.98, distance);
  const auto is_near = [&](const glm::vec3& point) { return distance(point) <= reach; };
  std::vector<glm::vec3> near;
  if (reach > 0 && !std::ranges::all_of(points, is_near))
    std::ranges::copy_if(points, std::back_inserter(near), is_near);
  return near;
}

}  // namespace headlight
