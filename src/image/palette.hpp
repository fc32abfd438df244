// Reducing a picture to 255 colours.
#pragma once

#include <vector>

#include "image/image.hpp"

namespace headlight {

constexpr int clear_index = 255;

struct Paletted {
  std::vector<Rgba> colors;
  std::vector<std::uint8_t> indices;  // clear_index where the picture is under half opaque
};

/// The top left pixel's colour, usually the background, is kept exactly, so that it cannot flicker.
Paletted reduce_to_palette(const Image& image);

}  // namespace headlight
