// Copying a target's samples into a frame's picture and layers. On a GPU they arrive some frames later, so
// the timeline shares ownership of the frame until then.
#pragma once

#include "gl/timeline.hpp"
#include "render/rendered_frame.hpp"

namespace headlight {

/// A tile of a picture, of which only a part was drawn.
struct DrawnTile {
  Rect tile;
  Rect drawn;
  int antialias = 1;  // samples a pixel, each way
  Rgba background{0};
};

void read_back_picture(Timeline& timeline, const Target& target, int attachment, const DrawnTile& tile,
                       const std::shared_ptr<RenderedFrame>& result);

/// `target` holds `rect`, as layers_pass() drew it.
void read_back_layers(Timeline& timeline, const Target& target, const Rect& rect,
                      const std::shared_ptr<RenderedFrame>& result);

}  // namespace headlight
