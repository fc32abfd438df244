// The glass pass. As in Khronos's sample renderer, glass looks up what is behind it in a picture of the frame
// without any glass, at a mip level that goes by its roughness. All tiles share that picture, so there are no
// seams.
#pragma once

#include "render/device/draw_calls.hpp"

namespace headlight {

class GlassPass {
 public:
  /// `tile` is culled for the layers. Returns the depths of the nearest glass, by which translucent surfaces
  /// in front of it are kept out of the picture of what is behind it.
  Behind find_depths(RenderDevice& device, const Frame& frame, Tile tile);

  /// Keeps the picture of what is behind the glass, which `light` holds for a `tile` that is the whole of
  /// `frame`.
  Behind keep(RenderDevice& device, const Frame& frame, const Tile& tile, const Target& light);

  /// Draws the tile's glass into `light`, whose depth hides what is behind the opaque surfaces.
  static void run(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                  const Target& light);

 private:
  Target depths_;
  GlTexture behind_;
  glm::ivec2 size_{0};
};

}  // namespace headlight
