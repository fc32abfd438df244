// The geometry pass: all that the opaque primitives contribute to each sample, stored for relighting.
#pragma once

#include "render/passes/background.hpp"

namespace headlight {

/// The planes of a G-buffer: position, normal, one for each of `maps`, one for any shadows, and one for `uv`.
std::size_t count_gbuffer_planes(const Scene& scene, MapSet maps, bool uv);

/// Draws into `gbuffer`, with the background and the depth in `picture`. It makes both large enough.
void geometry_pass(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                   MapSet maps, Target& gbuffer, Target& picture);

}  // namespace headlight
