// A looping GIF is its header, its frames and the trailer, joined. Frames can be encoded in any order.
#pragma once

#include <string>

#include "image/image.hpp"

namespace headlight {

constexpr char gif_trailer = ';';

std::string gif_header(glm::ivec2 size, std::string_view comment);

/// With a palette of its own. Pixels under half opaque are clear.
std::string gif_frame(const Image& image, int centiseconds);

}  // namespace headlight
