// The occluders as seen along one axis, from both its ends.
#pragma once

#include <array>

#include "base/lanes.hpp"
#include "render/occlusion/occluders.hpp"

namespace headlight {

/// How far a point is lifted off its surface, so that the surface's own texel does not hide it at any angle.
constexpr float surface_lift = depth_texel;

constexpr int axis_count = 128;      // each serves two directions
constexpr float depth_steps = 8192;  // in the unit sphere's radius

class DepthMap {
 public:
  /// Empties the map, and turns it to look along one of `axis_count` axes, which cover the sphere evenly.
  void aim(int number);
  void draw(const Occluders& occluders);

  /// From the unit sphere to texels across and up from the map's middle, and steps of depth along the axis.
  [[nodiscard]] const glm::mat3& projection() const { return projection_; }

  /// A texel's low half holds the greatest depth, and its high half the greatest negated depth. Where there
  /// is nothing, both are as low as can be.
  [[nodiscard]] std::int32_t texel(int index) const { return texels_[index]; }

 private:
  void draw_triangle(glm::vec3 a, glm::vec3 b, glm::vec3 c);

  glm::mat3 projection_{1};
  std::vector<std::int32_t> texels_;
  std::vector<glm::vec3> projected_;
};

/// Four maps, each of which is looked up in a lane of its own.
class DepthMaps {
 public:
  using Vector = std::array<Float4, 3>;

  explicit DepthMaps(const std::array<DepthMap, 4>& maps) : maps_(maps) {
    for (int lane = 0; lane < 4; ++lane) {
      for (int i = 0; i < 9; ++i) columns_[i / 3][i % 3][lane] = maps[lane].projection()[i / 3][i % 3];
    }
  }

  [[nodiscard]] Vector project(const glm::vec3& vector) const {
    const auto row = [&](int i) {
      return columns_[0][i] * vector.x + columns_[1][i] * vector.y + columns_[2][i] * vector.z;
    };
    return {row(0), row(1), row(2)};
  }

  struct Reach {
    Float4 nearest;
    Float4 farthest;  // negative if the way is open
  };

  /// How far off the occluders are from point + share * step, in steps of depth. It looks along the axis in
  /// the lanes where `forwards` is set, and else against it.
  [[nodiscard]] Reach look(const Vector& point, float share, const Vector& step, Int4 forwards) const {
    // Points outside land on the border, which stays empty.
    const auto index = [&](int i) {
      return truncated(lane_clamp(point[i] + share * step[i] + 0.5F * depth_map_side, 0, depth_map_side - 1));
    };
    const Int4 at = index(1) * depth_map_side + index(0);
    const Int4 both{maps_[0].texel(at[0]), maps_[1].texel(at[1]), maps_[2].texel(at[2]),
                    maps_[3].texel(at[3])};
    const Int4 greatest = both << 16 >> 16;
    const Int4 greatest_negated = both >> 16;
    const Float4 depth = lane_clamp(point[2] + share * step[2], -3 * depth_steps, 3 * depth_steps);
    const Float4 own = forwards ? depth : -depth;
    return {-as_floats(forwards ? greatest_negated : greatest) - own,
            as_floats(forwards ? greatest : greatest_negated) - own};
  }

 private:
  const std::array<DepthMap, 4>& maps_;
  std::array<Vector, 3> columns_{};
};

}  // namespace headlight
