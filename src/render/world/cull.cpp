#include "render/world/cull.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>

#include "base/threads.hpp"
#include "render/world/bounds.hpp"

namespace headlight {
namespace {

constexpr std::size_t grain = 131072;

/// A mesh's vertices in the tile, with sample centres at whole numbers.
struct Projected {
  std::vector<glm::vec2> points;
  float slack = 0;  // how far the driver's own rounding may move one
  glm::vec2 low{0};
  glm::vec2 high{0};
};

void project(const PlacedMesh& placed, const glm::dmat4& world_to_samples, double least_w,
             Projected& result) {
  const std::vector<glm::vec3>& positions = placed.mesh->vertices.positions;
  const glm::dmat4 rows = glm::transpose(world_to_samples * placed.to_world) / least_w;
  const glm::vec4 x = rows[0];
  const glm::vec4 y = rows[1];
  const glm::vec4 w = rows[3];
  result.points.resize(positions.size());
  std::vector<glm::vec4> boxes(positions.size() / grain + 1, glm::vec4(std::numeric_limits<float>::max()));
  parallel_ranges(positions.size(), grain, [&](std::size_t first, std::size_t end) {
    // The rows are captured by value, or the compiler would load them again after each store.
    const auto to_point = [x, y, w](const glm::vec3& p) {
      const auto times = [&](const glm::vec4& row) {
        return row.x * p.x + row.y * p.y + (row.z * p.z + row.w);
      };
      return glm::vec2(times(x), times(y)) / times(w);
    };
    std::transform(&positions[first], &positions[first] + (end - first), &result.points[first], to_point);
    glm::vec2 low = result.points[first];
    glm::vec2 high = low;
    for (const glm::vec2& point : std::span(result.points).subspan(first, end - first)) {
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
    boxes[first / grain] = {low, -high};
  });
  const glm::vec4 box = std::reduce(boxes.begin(), boxes.end(), boxes[0],
                                    [](const glm::vec4& a, const glm::vec4& b) { return glm::min(a, b); });
  const auto magnitude = [](const glm::vec4& row) { return glm::dot(glm::abs(row), glm::vec4(2, 2, 2, 1)); };
  // Drivers snap to 1/256 of a sample, after float arithmetic of their own.
  result.slack = 1.0F / 128 + 4e-7F * (magnitude(x) + magnitude(y) + 4096 * magnitude(w));
  result.low = glm::vec2(box.x, box.y) - result.slack;
  result.high = result.slack - glm::vec2(box.z, box.w);
}

constexpr std::size_t block = 64;

/// One coordinate of each corner of a block of triangles, laid out so that the loop over them vectorises.
using Corners = std::array<std::array<float, block>, 3>;

struct Span {
  float width;
  float reach;  // negative if no sample's centre is within it
};

Span span_of(const Corners& corners, std::size_t i, float slack, float last_sample) {
  const float low = glm::min(corners[0][i], glm::min(corners[1][i], corners[2][i])) - slack;
  const float high = glm::max(corners[0][i], glm::max(corners[1][i], corners[2][i])) + slack;
  // The last sample at or before `high`, offset by one so that truncation rounds down.
  const auto sample = static_cast<float>(static_cast<int>(glm::clamp(high, -1.0F, last_sample) + 1) - 1);
  return {high - low, sample - glm::max(low, 0.0F)};
}

/// Copies the triangles that may be seen to `out`, and returns how many indices that took.
/// `facing` is the sign of a wanted triangle's area, or 0 for both.
std::size_t keep_triangles(const Mesh& mesh, const DrawRange& range, std::size_t first, std::size_t end,
                           const Projected& projected, float facing, glm::vec2 last_sample, Index* out) {
  const float slack = projected.slack;
  Corners x{};
  Corners y{};
  std::array<Index, block> steps{};  // 3 for a triangle that is kept, else 0
  std::size_t count = 0;
  for (std::size_t at = first; at < end;) {
    const std::size_t triangles = std::min(block, (end - at) / 3);
    for (std::size_t i = 0; i < triangles; ++i) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const glm::vec2& point = projected.points[mesh.indices[at + 3 * i + corner]];
        x[corner][i] = point.x;
        y[corner][i] = point.y;
      }
    }
    for (std::size_t i = 0; i < block; ++i) {
      const Span across = span_of(x, i, slack, last_sample.x);
      const Span down = span_of(y, i, slack, last_sample.y);
      const float area =
          (x[1][i] - x[0][i]) * (y[2][i] - y[0][i]) - (y[1][i] - y[0][i]) * (x[2][i] - x[0][i]);
      const float doubt = 4 * slack * (across.width + down.width);
      steps[i] = glm::min(glm::min(across.reach, down.reach), facing * area + doubt) >= 0 ? 3 : 0;
    }
    for (std::size_t i = 0; i < triangles; count += steps[i++], at += 3) {
      for (std::size_t corner = 0; corner < 3; ++corner)
        out[count + corner] = range.unshared ? static_cast<Index>(at + corner) : mesh.indices[at + corner];
    }
  }
  return count;
}

void keep_all(const Mesh& mesh, const DrawRange& range, CulledIndices& result) {
  std::vector<Index>& indices = result.pieces.emplace_back(range.count);
  for (std::size_t i = 0; i < range.count; ++i)
    indices[i] = range.unshared ? static_cast<Index>(range.first + i) : mesh.indices[range.first + i];
  result.count += range.count;
}

void keep_visible(const PlacedMesh& placed, const DrawRange& range, const Projected& projected,
                  glm::vec2 last_sample, CulledIndices& result) {
  // Rows run downwards, so a front face's area is negative.
  float facing = (range.side == Side::front) == mirrors(placed.to_world) ? 1 : -1;
  if (range.side == Side::both) facing = 0;
  constexpr std::size_t piece_size = 3 * grain;
  const std::size_t first_piece = result.pieces.size();
  result.pieces.resize(first_piece + (range.count + piece_size - 1) / piece_size);
  const std::span kept = std::span(result.pieces).subspan(first_piece);
  parallel_ranges(range.count, piece_size, [&](std::size_t first, std::size_t end) {
    thread_local std::vector<Index> scratch;
    scratch.resize(std::max(scratch.size(), end - first));
    const std::size_t count = keep_triangles(*placed.mesh, range, range.first + first, range.first + end,
                                             projected, facing, last_sample, scratch.data());
    kept[first / piece_size].assign(scratch.data(), scratch.data() + count);
  });
  for (const std::vector<Index>& piece : kept) result.count += piece.size();
}

}  // namespace

CulledIndices cull(const World& world, const View& view, const Rect& tile, int n,
                   std::vector<DrawRange>& ranges) {
  const glm::dmat4 world_to_view = glm::inverse(view.camera_to_world);
  const glm::dvec2 first_centre = glm::dvec2(tile.low) + 0.5 / n;
  const glm::dmat4 world_to_samples =
      projection_matrix(view, first_centre - 1.0 / n, first_centre + 1.0 / n) * world_to_view;
  const glm::vec2 last_sample = tile.size() * n - 1;
  glm::vec2 low = last_sample + 1.0F;
  glm::vec2 high(-1);
  CulledIndices result;

  Projected projected;
  const PlacedMesh* in_projected = nullptr;
  for (DrawRange& each : ranges) {
    const PlacedMesh& placed = world.meshes[each.primitive->placed];
    const double depth = least_depth(placed, world_to_view);
    const std::size_t start = result.count;
    if (placed.mesh->topology != Topology::faces || (!view.orthographic && depth < view.near)) {
      keep_all(*placed.mesh, each, result);
      low = glm::vec2(0);
      high = last_sample;
    } else {
      if (std::exchange(in_projected, &placed) != &placed)
        project(placed, world_to_samples, view.orthographic ? 1 : depth, projected);
      keep_visible(placed, each, projected, last_sample, result);
      if (result.count > start) {
        low = glm::min(low, projected.low);
        high = glm::max(high, projected.high);
      }
    }
    each.first = start;
    each.count = result.count - start;
  }
  result.covered = {tile.low + glm::ivec2(glm::max(low, 0.0F)) / n,
                    tile.low + glm::ivec2(glm::min(high, last_sample)) / n + 1};
  if (result.count == 0) result.covered = {tile.low, tile.low};
  return result;
}

}  // namespace headlight
