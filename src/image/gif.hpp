// A looping GIF is its header, its frames and the trailer, joined. Frames can be encoded in any order.
#pragma once

#include <string>

#include "image/image.hpp"

namespace headlight {

constexpr char gif_trailer = ';';

std::string gif_header(glm::ivec2 size, std::string_view comment);

/// Each frame has a palette of its own. Pixels that are less than half opaque become transparent.
std::string gif_frame(const Image& image, int centiseconds);

}  // namespace headlight
