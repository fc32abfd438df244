// Shrinking a texture for its next mip level.
#pragma once

#include "image/decode.hpp"

namespace headlight {

/// Half the size each way, rounded down, and averaged in linear light if the bytes are `srgb`. This is what
/// glGenerateMipmap does, but llvmpipe compiles code for that on every run, which takes longer than drawing.
Texture halved(const Texture& texture, bool srgb);

}  // namespace headlight
