// The relight pass: frames that differ only in material and light values, each lit from one G-buffer.
//
// On llvmpipe, lighting a sample is one long chain of arithmetic in which each step waits for the last. A
// pass that lights a group of frames overlaps their chains, and reads the G-buffer once for all of them.
#pragma once

#include "render/device/readback.hpp"
#include "render/passes/geometry.hpp"
#include "render/relight/sharing.hpp"

namespace headlight {

class Relighter {
 public:
  /// All that decides a G-buffer.
  struct Contents {
    std::size_t run;
    bool srgb;  // its maps are decoded
    MapSet maps;
    bool uv;
    bool smooth_sky;  // the picture's background is drawn with it
  };

  /// `picture` keeps the background and the depth. Call forget() before anything else draws into it.
  Relighter(RenderDevice& device, Target& picture) : device_(device), picture_(picture) {}

  [[nodiscard]] bool holds(const Contents& wanted) const {
    return contents_ && contents_->run == wanted.run && contents_->srgb == wanted.srgb &&
           contents_->maps == wanted.maps && (contents_->uv || !wanted.uv) &&
           contents_->smooth_sky == wanted.smooth_sky;
  }
  void forget() { contents_.reset(); }

  void rasterise(const Frame& frame, const Lighting& lighting, const Tile& tile, const Contents& contents);

  /// Lights the frame into `result`: at once, or if it has a `place` then with the rest of its group.
  void add(const Frame& frame, const Lighting& lighting, std::optional<int> place,
           const std::shared_ptr<RenderedFrame>& result);

  /// Puts `action` on the timeline after the frames that have been added.
  void then(std::function<void()> action);

  /// Lights the frames that wait for the rest of their group, or sets their `failure`. Call it before drawing
  /// a frame that does not join them, since that may change the textures that they read.
  void flush();

 private:
  struct Group {
    Program* program;
    const Target* target;
    Lighting lighting;
    std::vector<glm::vec4> material_rows;                 // by material, then by place
    std::vector<std::shared_ptr<RenderedFrame>> results;  // by place; null where there is no frame
    bool many_materials;
    std::vector<std::function<void()>> actions = {};
  };

  const Target& group_target(FrameTimes& times);
  void light_and_read_back(const Group& group);
  void relight_pass(const Group& group, FrameTimes& times);

  RenderDevice& device_;
  Target& picture_;
  Target gbuffer_;
  Target group_pictures_;
  bool group_has_background_ = false;
  std::optional<Contents> contents_;
  DrawnTile tile_;
  std::optional<Group> waiting_;
};

}  // namespace headlight
