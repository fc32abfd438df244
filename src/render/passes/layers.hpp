// The layers pass: the nearest surface at each pixel's centre, for the data layers.
#pragma once

#include "render/device/draw_calls.hpp"

namespace headlight {

/// Draws the normal and the depth into attachment 0 of `target`, and any ids into attachment 1.
void layers_pass(RenderDevice& device, const Frame& frame, const Tile& tile, bool with_ids, Target& target);

}  // namespace headlight
