// The PNGs that nearly all textures are: 8 bits a channel, with no palette and no interlacing. stb takes
// three times as long over them, and as much memory again.
#pragma once

#include <optional>
#include <string_view>

#include "image/image.hpp"

namespace headlight {

/// As RGBA. Empty for any other file, and for a damaged one: stb then reads it, or says what is wrong. The
/// size in its header must have been checked.
std::optional<Image> decode_plain_png(std::string_view bytes);

}  // namespace headlight
