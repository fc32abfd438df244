// Frames that differ only in material values, waiting until one pass can light them all.
//
// On llvmpipe, lighting a sample is one long chain of arithmetic in which each step waits for the last. A
// pass that lights a group of frames overlaps their chains, and reads the G-buffer or sets up each triangle
// once for all of them.
#pragma once

#include "render/device/readback.hpp"
#include "render/shader/packing.hpp"

namespace headlight {

class FrameGroup {
 public:
  /// The target has a picture for each place.
  struct Drawn {
    const Target& target;
    DrawnTile tile;
  };
  using Draw = std::function<Drawn(GroupWorlds, FrameTimes&)>;

  explicit FrameGroup(Timeline& timeline) : timeline_(timeline) {}

  [[nodiscard]] bool is_open() const { return waiting_.has_value(); }
  void open(std::size_t places, Draw draw);

  /// The group must be open. A frame at its last place flushes it.
  void add(std::size_t place, const std::shared_ptr<const World>& world,
           const std::shared_ptr<RenderedFrame>& result);

  /// Puts `action` on the timeline after the frames that have been added.
  void then(std::function<void()> action);

  /// Draws the frames that wait, or sets their `failure`. Call it before drawing a frame that does not join
  /// them, since that may change the textures that they read.
  void flush();

 private:
  struct Waiting {
    Draw draw;
    std::vector<std::shared_ptr<const World>> worlds;     // a place without a frame has another place's
    std::vector<std::shared_ptr<RenderedFrame>> results;  // null where there is no frame
    std::vector<std::function<void()>> actions = {};
  };

  void draw_and_read_back(const Waiting& group);

  Timeline& timeline_;
  std::optional<Waiting> waiting_;
};

}  // namespace headlight
