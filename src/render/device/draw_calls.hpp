// Issuing a draw list to the driver.
#pragma once

#include "render/device/draw_list.hpp"

namespace headlight {

/// Draws into the current viewport of the bound target. A warm-up draws one triangle for each state.
void issue_draws(const RenderDevice& device, const Lighting& lighting, const DrawList& list,
                 const glm::dmat4& world_to_clip, bool warm_up);

/// As issue_draws(), for a tile of the frame as its camera sees it. It sets the viewport.
void draw_tile(const RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
               const DrawList& list, bool warm_up);

}  // namespace headlight
