// The transparent pass: every translucent fragment goes into its sample's list, and then each list is
// sorted and blended. That is exact in any order of drawing, and takes one draw however many layers there
// are.
#pragma once

#include "render/device/draw_calls.hpp"

namespace headlight {

class TransparentPass {
 public:
  /// Blends the tile's translucent primitives over `picture`, whose depth hides those that are behind it.
  void run(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
           const Target& picture);

 private:
  void reserve(std::size_t samples, std::size_t fragments);
  [[nodiscard]] std::uint32_t read_header(std::size_t word) const;

  GlBuffer heads_;
  GlBuffer nodes_;
  std::size_t sample_room_ = 0;
  std::size_t fragment_room_ = 0;
};

}  // namespace headlight
