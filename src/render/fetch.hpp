// From a target's samples to a frame's picture and layers. On a GPU they arrive later, so the result is
// shared.
#pragma once

#include "render/rendered.hpp"

namespace headlight {

/// A tile of a picture, of which only a part was drawn.
struct DrawnTile {
  Rect tile;
  Rect drawn;
  int n = 1;  // samples a pixel, each way
  Rgba background{0};
};

void fetch_picture(Timeline& timeline, const Target& target, int attachment, const DrawnTile& tile,
                   const std::shared_ptr<Rendered>& result);

/// Makes room for the scene's layers, and returns whether any needs drawing.
bool allocate_layers(const Scene& scene, Rendered& result);

/// `target` holds `rect`, as layers_pass() drew it.
void fetch_layers(Timeline& timeline, const Target& target, const Rect& rect,
                  const std::shared_ptr<Rendered>& result);

}  // namespace headlight
