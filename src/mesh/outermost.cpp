#include "mesh/outermost.hpp"

#include <algorithm>

namespace headlight {

Points outermost(const Points& points) {
  constexpr int side = 12;
  if (points.size() <= std::size_t{6} * side * side) return points;
  glm::vec3 low = points[0];
  glm::vec3 high = points[0];
  for (const glm::vec3& point : points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  const glm::vec3 half = glm::max((high - low) / 2.0F, 1e-30F);
  std::vector<std::pair<float, const glm::vec3*>> farthest(std::size_t{6} * side * side);
  for (const glm::vec3& point : points) {
    const glm::vec3 ray = (point - low) / half - 1.0F;
    const glm::vec3 size = glm::abs(ray);
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const glm::vec2 across =
        glm::vec2(ray[(axis + 1) % 3], ray[(axis + 2) % 3]) / std::max(size[axis], 1e-9F);
    const glm::ivec2 cell = glm::clamp((across + 1.0F) * (side / 2.0F), 0.0F, side - 1.0F);
    auto& held = farthest[((2 * axis + (ray[axis] < 0 ? 1 : 0)) * side + cell.y) * side + cell.x];
    if (glm::dot(ray, ray) > held.first) held = {glm::dot(ray, ray), &point};
  }
  Points kept;
  for (const auto& [square, point] : farthest) {
    if (point != nullptr) kept.push_back(*point);
  }
  return kept;
}

}  // namespace headlight
