#include "render/occlusion/plane_map.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include "scene/view.hpp"

namespace headlight {
namespace {

constexpr int side = plane_map_side;
constexpr double spread = 1.5;  // half of the map's side lies within this of its middle

float place_of(int texel) {
  const float share = (2.0F * static_cast<float>(texel) + 1) / side - 1;
  return share / (1 - std::abs(share));
}

/// Blurs the rows with a Gaussian for each component, and transposes the result.
std::vector<glm::vec4> blurred_across(const std::vector<glm::vec4>& texels) {
  constexpr int reach = 7;
  const glm::vec4 deviations(0.6, 1.5, 2.8, 1.5);
  std::array<glm::vec4, 2 * reach + 1> weights{};
  glm::vec4 total(0);
  for (int i = -reach; i <= reach; ++i)
    total += weights[i + reach] = glm::exp(-0.5F * static_cast<float>(i * i) / (deviations * deviations));
  std::vector<glm::vec4> result(texels.size());
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      glm::vec4 sum(0);
      for (int i = std::max(-reach, -x); i <= std::min(reach, side - 1 - x); ++i)
        sum += weights[i + reach] * texels[y * side + x + i];
      result[x * side + y] = sum / total;
    }
  }
  return result;
}

}  // namespace

PlaneMap::PlaneMap(const glm::dvec3& point, const glm::dvec3& normal)
    : to_unit(
          glm::scale(look_along(normal * glm::dot(point, normal), -normal, {0, 1, 0}), {spread, spread, 1})),
      hidden_(std::size_t{side} * side, glm::vec2(0)) {}

void PlaneMap::gather(const DepthMaps& maps, int first_row, int end_row) {
  const glm::mat4 axes = to_unit;
  const Float4 cosines = maps.project(axes[2])[2] / depth_steps;
  const Float4 weights = lane_max(cosines, -cosines);
  const DepthMaps::Vector across = maps.project(axes[0]);
  if (first_row == 0) total_ += lane_sum(weights);  // once, however the rows are shared among threads
  for (int y = first_row; y < end_row; ++y) {
    const DepthMaps::Vector middle = maps.project(axes * glm::vec4(0, place_of(y), 0.5F * surface_lift, 1));
    for (int x = 0; x < side; ++x) {
      const auto [nearest, farthest] = maps.look(middle, place_of(x), across, cosines > 0);
      const Float4 hidden = farthest < 0 ? Float4{} : weights;
      hidden_[y * side + x] +=
          glm::vec2(lane_sum(hidden), lane_sum(hidden * lane_clamp(nearest / depth_steps, 0, 1)));
    }
  }
}

// Each direction stands for a cone, so what is hidden from farther off is blurred more.
std::vector<float> PlaneMap::shares() const {
  std::vector<glm::vec4> texels;
  texels.reserve(hidden_.size());
  for (const glm::vec2& hidden : hidden_) texels.emplace_back(glm::vec3(hidden.x), hidden.y);
  std::vector<float> result;
  for (const glm::vec4& blurs : blurred_across(blurred_across(texels))) {
    const float step = std::clamp(4 * blurs.w / std::max(blurs.y, 1e-6F), 0.0F, 2.0F);
    const float hidden = step < 1 ? glm::mix(blurs.x, blurs.y, step) : glm::mix(blurs.y, blurs.z, step - 1);
    result.push_back(1 - hidden / total_);
  }
  return result;
}

}  // namespace headlight
