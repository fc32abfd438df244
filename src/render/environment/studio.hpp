// The built-in environment: a grey room with soft boxes, without any colour.
#pragma once

#include "image/decode.hpp"

namespace headlight {

/// An equirectangular image.
Texture studio_image();

}  // namespace headlight
