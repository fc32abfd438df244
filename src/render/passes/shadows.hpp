// The shadow pass: a depth map for each light that casts shadows.
#pragma once

#include "base/limits.hpp"
#include "render/device/draw_calls.hpp"
#include "render/world/bounds.hpp"

namespace headlight {

class ShadowPass {
 public:
  /// A map is drawn again only if something that its draw calls read has changed, or if `redraw` says so.
  std::vector<ShadowMap> run(RenderDevice& device, const Frame& frame, WorldBounds& bounds, bool redraw);

 private:
  struct Slot {
    Target target;
    std::uint64_t drawn_from = 0;  // a hash of the light's view and the draw list
  };

  std::array<Slot, limits::shadow_lights> slots_;
  GlSampler comparing_sampler_;
};

}  // namespace headlight
