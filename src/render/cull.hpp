// Dropping the triangles that cannot colour a sample, before a software driver sees them. llvmpipe
// spends about thirty times as long rejecting one, all on one thread. Only what the driver is sure to
// reject is dropped, so the picture is the same.
#pragma once

#include "render/stage.hpp"

namespace headlight {

/// An item, as one view draws it.
struct Shown {
  const Item* item = nullptr;
  Side side = Side::both;
  bool unshared = false;  // its vertices are numbered by corner
  std::size_t first = 0;  // in the culled indices if there are any, else in the mesh's
  std::size_t count = 0;
};

struct Culled {
  std::vector<std::vector<Index>> pieces;  // of the culled indices
  std::size_t count = 0;                   // in all
  Rect covered;                            // in pixels; nothing is drawn outside it
};

/// Narrows each of `shown` to what may appear in `tile` at n x n samples a pixel.
Culled cull(const Stage& stage, const View& view, const Rect& tile, int n, std::vector<Shown>& shown);

}  // namespace headlight
