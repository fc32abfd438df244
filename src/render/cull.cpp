#include "render/cull.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "base/threads.hpp"
#include "render/bounds.hpp"

namespace headlight {
namespace {

constexpr std::size_t grain = 32768;

/// A mesh's vertices in the tile, with sample centres at whole numbers.
struct Projected {
  std::vector<glm::vec2> points;
  float slack = 0;  // how far the driver's own rounding may move one
  glm::vec2 low{0};
  glm::vec2 high{0};
};

void project(const Placement& placement, const glm::dmat4& world_to_samples, double least_w,
             Projected& result) {
  const std::vector<glm::vec3>& positions = placement.mesh->vertices.positions;
  const glm::dmat4 rows = glm::transpose(world_to_samples * placement.to_world) / least_w;
  const glm::vec4 x = rows[0];
  const glm::vec4 y = rows[1];
  const glm::vec4 w = rows[3];
  result.points.resize(positions.size());
  std::vector<glm::vec4> boxes(positions.size() / grain + 1, glm::vec4(std::numeric_limits<float>::max()));
  parallel_ranges(positions.size(), grain, [&](std::size_t first, std::size_t end) {
    glm::vec4 box = boxes[first / grain];  // the lowest, and minus the highest
    for (std::size_t i = first; i < end; ++i) {
      const glm::vec4 p(positions[i], 1);
      const glm::vec2 point = glm::vec2(glm::dot(x, p), glm::dot(y, p)) / glm::dot(w, p);
      result.points[i] = point;
      box = glm::min(box, glm::vec4(point, -point));
    }
    boxes[first / grain] = box;
  });
  const glm::vec4 box = std::reduce(boxes.begin(), boxes.end(), boxes[0],
                                    [](const glm::vec4& a, const glm::vec4& b) { return glm::min(a, b); });
  const auto magnitude = [](const glm::vec4& row) { return glm::dot(glm::abs(row), glm::vec4(2, 2, 2, 1)); };
  // Drivers snap to 1/256 of a sample, after float arithmetic of their own.
  result.slack = 1.0F / 128 + 4e-7F * (magnitude(x) + magnitude(y) + 4096 * magnitude(w));
  result.low = glm::vec2(box.x, box.y) - result.slack;
  result.high = result.slack - glm::vec2(box.z, box.w);
}

/// Copies the triangles that may be seen to `out`, and returns how many indices that took.
/// `facing` is the sign of a wanted triangle's area, or 0 for both.
std::size_t keep_triangles(const Mesh& mesh, const Shown& shown, std::size_t first, std::size_t end,
                           const Projected& projected, float facing, glm::vec2 last_sample, Index* out) {
  const float slack = projected.slack;
  const glm::vec2* points = projected.points.data();
  std::size_t count = 0;
  for (std::size_t at = first; at < end; at += 3) {
    const Index* three = &mesh.indices[at];
    const glm::vec2 a = points[three[0]];
    const glm::vec2 b = points[three[1]];
    const glm::vec2 c = points[three[2]];
    const glm::vec2 low = glm::min(a, glm::min(b, c)) - slack;
    const glm::vec2 high = glm::max(a, glm::max(b, c)) + slack;
    const float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    // The last sample at or before `high`, offset by one so that truncation rounds down.
    const glm::vec2 sample =
        glm::vec2(glm::ivec2(glm::clamp(high, glm::vec2(-1), last_sample) + 1.0F)) - 1.0F;
    const glm::vec2 reach = sample - glm::max(low, 0.0F);
    const float doubt = 4 * slack * (high.x - low.x + high.y - low.y);
    for (std::size_t i = 0; i < 3; ++i)
      out[count + i] = shown.unshared ? static_cast<Index>(at + i) : three[i];
    count += std::min(std::min(reach.x, reach.y), facing * area + doubt) >= 0 ? 3 : 0;
  }
  return count;
}

void keep_all(const Mesh& mesh, const Shown& shown, Culled& result) {
  std::vector<Index>& indices = result.pieces.emplace_back(shown.count);
  for (std::size_t i = 0; i < shown.count; ++i)
    indices[i] = shown.unshared ? static_cast<Index>(shown.first + i) : mesh.indices[shown.first + i];
  result.count += shown.count;
}

void keep_visible(const Placement& placement, const Shown& shown, const Projected& projected,
                  glm::vec2 last_sample, Culled& result) {
  // Rows run downwards, so a front face's area is negative.
  float facing = (shown.side == Side::front) == mirrors(placement.to_world) ? 1 : -1;
  if (shown.side == Side::both) facing = 0;
  constexpr std::size_t range = 3 * grain;
  const std::size_t first_piece = result.pieces.size();
  result.pieces.resize(first_piece + (shown.count + range - 1) / range);
  const std::span kept = std::span(result.pieces).subspan(first_piece);
  parallel_ranges(shown.count, range, [&](std::size_t first, std::size_t end) {
    thread_local std::vector<Index> scratch(range);
    const std::size_t count = keep_triangles(*placement.mesh, shown, shown.first + first, shown.first + end,
                                             projected, facing, last_sample, scratch.data());
    kept[first / range].assign(scratch.data(), scratch.data() + count);
  });
  for (const std::vector<Index>& piece : kept) result.count += piece.size();
}

}  // namespace

Culled cull(const Stage& stage, const View& view, const Rect& tile, int n, std::vector<Shown>& shown) {
  const glm::dmat4 world_to_view = glm::inverse(view.camera_to_world);
  const glm::dvec2 first_centre = glm::dvec2(tile.low) + 0.5 / n;
  const glm::dmat4 world_to_samples =
      projection_matrix(view, first_centre - 1.0 / n, first_centre + 1.0 / n) * world_to_view;
  const glm::vec2 last_sample = tile.size() * n - 1;
  glm::vec2 low = last_sample + 1.0F;
  glm::vec2 high(-1);
  Culled result;

  Projected projected;
  const Placement* in_projected = nullptr;
  for (Shown& each : shown) {
    const Placement& placement = stage.placements[each.item->placement];
    const double depth = least_depth(placement, world_to_view);
    const std::size_t start = result.count;
    if (placement.mesh->topology != Topology::faces || (!view.orthographic && depth < view.near)) {
      keep_all(*placement.mesh, each, result);
      low = glm::vec2(0);
      high = last_sample;
    } else {
      if (std::exchange(in_projected, &placement) != &placement)
        project(placement, world_to_samples, view.orthographic ? 1 : depth, projected);
      keep_visible(placement, each, projected, last_sample, result);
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
