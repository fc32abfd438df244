// The transparent pass: every translucent fragment goes into its sample's list, and then each list is
// sorted and blended. That is exact in any order of drawing, and takes one draw however many layers there
// are.
#pragma once

#include "render/draws.hpp"

namespace headlight {

class Transparency {
 public:
  /// Blends the shot's translucent items over `picture`, behind whose depth they are hidden.
  void draw(Drawing& drawing, const Shot& shot, const Target& picture);

 private:
  void reserve(std::size_t samples, std::size_t fragments);
  [[nodiscard]] std::uint32_t read_header(std::size_t word) const;

  GlBuffer heads_;
  GlBuffer nodes_;
  std::size_t sample_room_ = 0;
  std::size_t fragment_room_ = 0;
};

}  // namespace headlight
