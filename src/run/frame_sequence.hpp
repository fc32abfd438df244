// Building frames' scenes in order, and finding what work each can share with its neighbours.
#pragma once

#include "plan/plan.hpp"
#include "render/relight/sharing.hpp"

namespace headlight {

struct PlannedFrame {
  std::size_t index = 0;
  Scene scene;
  std::optional<Sharing> sharing;
};

/// It looks at a frame's neighbours in the whole plan, so that a shard or a resumed run takes the same path.
class FrameSequence {
 public:
  explicit FrameSequence(const Plan& plan) : plan_(plan) {}

  /// Cheapest when `index` follows the last one. Its input must have no error.
  PlannedFrame next(std::size_t index);

 private:
  const Plan& plan_;
  std::optional<Scene> upcoming_;
  std::size_t upcoming_index_ = 0;
  SharedWork with_upcoming_ = SharedWork::none;
  std::size_t run_ = 0;
};

}  // namespace headlight
