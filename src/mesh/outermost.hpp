// A few points that have nearly the outline of many.
#pragma once

#include <glm/glm.hpp>
#include <vector>

namespace headlight {

using Points = std::vector<glm::vec3>;

/// The farthest point from the middle in each of some hundreds of directions: the cells of a cube's faces.
Points outermost(const Points& points);

}  // namespace headlight
