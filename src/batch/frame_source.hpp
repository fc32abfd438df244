// Building frames' scenes in order, and finding what work they can share.
#pragma once

#include "batch/plan.hpp"
#include "render/likeness.hpp"
#include "render/relight.hpp"

namespace headlight {

struct Frame {
  std::size_t index = 0;
  Scene scene;
  std::optional<Sharing> sharing;
};

/// It looks at a frame's neighbours in the whole plan, so that a shard or a resumed run takes the same path.
class FrameSource {
 public:
  explicit FrameSource(const Plan& plan) : plan_(plan) {}

  /// Cheapest when `index` follows the last one. Its input must have no error.
  Frame next(std::size_t index);

 private:
  const Plan& plan_;
  std::optional<Scene> upcoming_;
  std::size_t upcoming_index_ = 0;
  Likeness to_upcoming_ = Likeness::none;
  std::size_t run_ = 0;
};

}  // namespace headlight
