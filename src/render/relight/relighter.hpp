// The relight pass: frames that differ only in material and light values, each lit from one G-buffer.
#pragma once

#include "render/passes/geometry.hpp"
#include "render/relight/frame_group.hpp"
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

  /// What lights a group of `places` frames, of which this is one.
  FrameGroup::Draw prepare(const Frame& frame, const Lighting& lighting, std::size_t places);

 private:
  const Target& group_target(FrameTimes& times);

  RenderDevice& device_;
  Target& picture_;
  Target gbuffer_;
  Target group_pictures_;
  bool group_has_background_ = false;
  std::optional<Contents> contents_;
  DrawnTile tile_;
};

}  // namespace headlight
