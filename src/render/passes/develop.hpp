// The last pass of a frame that is drawn in linear light: from that light to the picture's bytes.
#pragma once

#include "render/device/draw_calls.hpp"

namespace headlight {

void develop_pass(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                  const Target& light, Target& picture);

}  // namespace headlight
