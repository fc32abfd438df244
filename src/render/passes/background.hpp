// The start of a pass that draws a picture: a colour or the environment, and the shadow on the ground.
#pragma once

#include "render/device/draw_calls.hpp"

namespace headlight {

/// The scene's background colour as bytes, whatever its gamma. Transparent black if the background is no
/// colour.
Rgba background_color(const Scene& scene);

/// Compiles what the background needs, and adds its state to `states`. Returns the commands that fill the
/// tile of `picture` with it and clear the depth, for the caller's pass to run.
std::function<void(bool warm_up)> prepare_background(RenderDevice& device, const Frame& frame,
                                                     const Lighting& lighting, const Tile& tile,
                                                     const Target& picture, std::vector<DrawState>& states);

}  // namespace headlight
