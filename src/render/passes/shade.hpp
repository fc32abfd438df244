// The shade pass: the background and the opaque primitives, lit.
#pragma once

#include "render/passes/background.hpp"
#include "render/rendered_frame.hpp"

namespace headlight {

/// Draws into `picture`, which it makes large enough. If `counts` is given, it draws twice more to add to
/// them.
void shade_pass(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                Target& picture, Invocations* counts);

}  // namespace headlight
