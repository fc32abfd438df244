#include "render/occlusion/depth_map.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "scene/view.hpp"

namespace headlight {

namespace {

constexpr auto empty = static_cast<std::int32_t>(0x8000'8000);

/// A Fibonacci lattice on a hemisphere leaves clumps and gaps where it meets its own opposite. So the axes'
/// ends then push each other apart.
std::array<glm::vec3, axis_count> spread_axes() {
  std::array<glm::vec3, axis_count> axes{};
  for (int i = 0; i < axis_count; ++i) {
    const float height = (static_cast<float>(i) + 0.5F) / axis_count;
    const float turn = 2.39996323F * static_cast<float>(i);
    axes[i] = {std::sqrt(1 - height * height) * glm::vec2(std::cos(turn), std::sin(turn)), height};
  }
  for (int round = 0; round < 16; ++round) {
    for (glm::vec3& axis : axes) {
      glm::vec3 push(0);
      for (const glm::vec3& other : axes) {
        const glm::vec3 away = glm::dot(axis, other) > 0 ? axis - other : axis + other;
        const float square = glm::dot(away, away) + 0.005F;
        push += away / (square * square);
      }
      axis = glm::normalize(axis + 3e-4F * push);
    }
  }
  return axes;
}

}  // namespace

void DepthMap::aim(int number) {
  static const std::array<glm::vec3, axis_count> spread = spread_axes();
  // With this odd direction as up, the map's rows line up with no face of an upright box.
  const glm::dmat4 axes = look_along({}, spread[number], {0.3, 0.9, -0.2});
  projection_ = glm::transpose(glm::mat3(glm::vec3(axes[0]) / depth_texel, glm::vec3(axes[1]) / depth_texel,
                                         glm::vec3(axes[2]) * depth_steps));
  texels_.assign(std::size_t{depth_map_side} * depth_map_side, empty);
}

void DepthMap::draw(const Occluders& occluders) {
  // This offset puts the texels' centres at whole numbers.
  const glm::vec3 middle(glm::vec2(depth_map_side - 1) / 2.0F, 0);
  projected_.resize(occluders.positions.size());
  std::ranges::transform(occluders.positions, projected_.begin(),
                         [&](const glm::vec3& position) { return projection_ * position + middle; });
  const std::vector<Index>& corners = occluders.triangles;
  for (std::size_t i = 0; i < corners.size(); i += 3)
    draw_triangle(projected_[corners[i]], projected_[corners[i + 1]], projected_[corners[i + 2]]);
}

// Row by row, four texels at a time. An edge is always followed from its lower end, so neighbours leave no
// gap.
void DepthMap::draw_triangle(glm::vec3 a, glm::vec3 b, glm::vec3 c) {
  const auto at_or_before = [](float place) {
    return static_cast<int>(glm::clamp(place, 0.0F, depth_map_side - 2.0F));
  };
  if (b.y < a.y) std::swap(a, b);
  if (c.y < b.y) std::swap(b, c);
  if (b.y < a.y) std::swap(a, b);
  const int last_row = at_or_before(c.y);
  const glm::vec3 normal = glm::cross(b - a, c - a);
  if (at_or_before(a.y) == last_row || std::abs(normal.z) < 1e-6F) return;
  const glm::vec2 slope = glm::vec2(normal) / -normal.z;
  const glm::vec3 lean = glm::vec3(b.x - a.x, c.x - b.x, c.x - a.x) /
                         glm::max(glm::vec3(b.y - a.y, c.y - b.y, c.y - a.y), 1e-9F);
  for (int row = at_or_before(a.y) + 1; row <= last_row; ++row) {
    const auto y = static_cast<float>(row);
    const float one = y <= b.y ? a.x + lean[0] * (y - a.y) : b.x + lean[1] * (y - b.y);
    const float other = a.x + lean[2] * (y - a.y);
    const int last = at_or_before(std::max(one, other));
    const float start = a.z + slope.y * (y - a.y);
    const int first = at_or_before(std::min(one, other)) + 1;
    int x = first / 4 * 4;
    do {
      const Int4 columns = Int4{0, 1, 2, 3} + x;
      const Int4 depth = truncated(
          lane_clamp(start + slope.x * (as_floats(columns) - a.x), -2 * depth_steps, 2 * depth_steps));
      const Int4 both =
          ((columns >= first) & (columns <= last)) ? (depth & 0xFFFF) | -depth << 16 : Int4{} + empty;
      Short8 held{};
      std::memcpy(&held, &texels_[row * depth_map_side + x], sizeof(held));
      held = lane_max(held, std::bit_cast<Short8>(both));
      std::memcpy(&texels_[row * depth_map_side + x], &held, sizeof(held));
    } while ((x += 4) <= last);
  }
}

}  // namespace headlight
