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

  /// Makes the lists without lighting the fragments, whose Points go into `gbuffer` instead. Returns the rows
  /// of it that they fill, or nothing if they would take too much memory.
  std::optional<int> store(RenderDevice& device, const Frame& frame, const Lighting& lighting,
                           const Tile& tile, const Target& picture, MapSet maps, Target& gbuffer);

  /// Blends the stored fragments over each of `pictures`, with their colours in the same place of `colors`.
  void blend_relit(RenderDevice& device, const Lighting& lighting, glm::ivec2 samples, const Target& colors,
                   const Target& pictures, FrameTimes& times) const;

 private:
  /// What blends the lists.
  struct Composite {
    Program& program;
    DrawState state;
    std::vector<GLuint> inputs;
  };

  [[nodiscard]] std::size_t collect(RenderDevice& device, std::string_view pass, const Frame& frame,
                                    const Lighting& lighting, const Tile& tile, const DrawList& list,
                                    const Rect& band) const;
  void blend(RenderDevice& device, const Composite& composite, const Rect& band, FrameTimes& times) const;
  void reserve(std::size_t samples, std::size_t fragments);
  [[nodiscard]] std::uint32_t read_header(std::size_t word) const;

  GlBuffer heads_;
  GlBuffer nodes_;
  std::size_t sample_room_ = 0;
  std::size_t fragment_room_ = 0;
};

}  // namespace headlight
