// Issuing a draw list to the driver.
#pragma once

#include "render/draw_list.hpp"

namespace headlight {

/// Draws into the bound target from the frame's camera. A rehearsal draws one primitive of each.
void issue_draws(const Drawing& drawing, const Shot& shot, const DrawList& list, bool rehearsal);

/// As issue_draws(), into the current viewport from anywhere.
void issue_draws_from(const Drawing& drawing, const glm::dmat4& world_to_clip, const DrawList& list, int n,
                      bool rehearsal);

}  // namespace headlight
