// Setting one line of UTF-8 text in any script. `size` is the em in pixels, and `font_file` is empty for the
// built-in font.
#pragma once

#include <string>

#include "image/image.hpp"

namespace headlight {

float text_width(std::string_view text, float size, const std::string& font_file);

/// The characters of `text` that no font has.
std::u32string missing_characters(std::string_view text, const std::string& font_file);

struct Label {
  std::string text;
  float size = 0;
  glm::vec2 centre{0};
  float room = 0;  // a longer text is set smaller, and then loses its middle
  Rgba color{0, 0, 0, 255};
  bool upwards = false;
};

void draw_label(Image& image, Label label, const std::string& font_file = "");

}  // namespace headlight
