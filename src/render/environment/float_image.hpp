// A table of numbers for the shaders to interpolate.
#pragma once

#include <glm/glm.hpp>
#include <vector>

namespace headlight {

struct FloatImage {
  glm::ivec2 size;
  std::vector<glm::vec3> texels;

  explicit FloatImage(glm::ivec2 wanted)
      : size(wanted), texels(static_cast<std::size_t>(size.x) * size.y, glm::vec3(0)) {}
  glm::vec3& at(int x, int y) { return texels[static_cast<std::size_t>(y) * size.x + x]; }
  [[nodiscard]] const glm::vec3& at(int x, int y) const {
    return texels[static_cast<std::size_t>(y) * size.x + x];
  }
};

}  // namespace headlight
