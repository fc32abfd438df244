// Setting one line of UTF-8 text in the embedded font. `size` is the em, in pixels.
#pragma once

#include <string>

#include "image/image.hpp"

namespace headlight {

float text_width(std::string_view text, float size);

struct Label {
  std::string text;
  float size = 0;
  glm::vec2 centre{0};
  float room = 0;  // a longer text is set smaller, and then loses its middle
  Rgba color{0, 0, 0, 255};
  bool upwards = false;
};

void draw_label(Image& image, Label label);

}  // namespace headlight
