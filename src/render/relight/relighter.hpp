// The relight pass: frames that differ only in material and light values, each lit from one G-buffer.
#pragma once

#include "render/passes/geometry.hpp"
#include "render/passes/transparency.hpp"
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
    bool operator==(const Contents&) const = default;
  };

  /// `picture` keeps the background and the depth, and `transparent_pass` the lists of fragments. Call
  /// forget() before anything else uses either.
  Relighter(RenderDevice& device, Target& picture, TransparentPass& transparent_pass)
      : device_(device), picture_(picture), transparent_pass_(transparent_pass) {}

  [[nodiscard]] bool holds(const Contents& wanted) const {
    return contents_ && contents_->run == wanted.run && contents_->srgb == wanted.srgb &&
           contents_->maps == wanted.maps && (contents_->uv || !wanted.uv) &&
           contents_->smooth_sky == wanted.smooth_sky;
  }
  void forget() { contents_.reset(); }
  void end_runs() { contents_ = too_large_ = std::nullopt; }

  /// Returns false if the frame has too many translucent fragments to store.
  bool rasterise(const Frame& frame, const Lighting& lighting, const Tile& tile, const Contents& contents);

  /// What lights a group of `places` frames, of which this is one.
  FrameGroup::Draw prepare(const Frame& frame, const Lighting& lighting, std::size_t places);

 private:
  const Target& copy_background(std::size_t places, FrameTimes& times);

  RenderDevice& device_;
  Target& picture_;
  TransparentPass& transparent_pass_;
  Target gbuffer_;
  Target pictures_;
  std::size_t clean_backgrounds_ = 0;  // of pictures_, with nothing blended over them
  Target fragment_gbuffer_;
  Target fragment_colors_;
  int fragment_rows_ = 0;              // 0 if nothing is translucent
  std::optional<Contents> too_large_;  // the last that could not be stored
  std::optional<Contents> contents_;
  DrawnTile tile_;
};

}  // namespace headlight
