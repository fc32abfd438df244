// Dropping the triangles that cannot colour a sample, before a software driver sees them. llvmpipe
// spends about thirty times as long rejecting one, all on one thread. Only what the driver is sure to
// reject is dropped, so the picture is the same.
#pragma once

#include "render/world/world.hpp"

namespace headlight {

/// The indices of a primitive that one view draws.
struct DrawRange {
  const Primitive* primitive = nullptr;
  Side side = Side::both;
  bool unshared = false;  // it is drawn from a copy of the mesh that has a vertex for each corner
  std::size_t first = 0;  // in the culled indices if there are any, else in the mesh's
  std::size_t count = 0;
};

struct CulledIndices {
  std::vector<std::vector<Index>> pieces;  // to be put end to end
  std::size_t count = 0;                   // in all
  Rect covered;                            // in pixels; nothing is drawn outside it
};

/// Narrows each of `ranges` to what may appear in `tile` at n x n samples a pixel.
CulledIndices cull(const World& world, const View& view, const Rect& tile, int n,
                   std::vector<DrawRange>& ranges);

}  // namespace headlight
