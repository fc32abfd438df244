#include "batch/frame_source.hpp"

namespace headlight {

Frame FrameSource::next(std::size_t index) {
  const Input& input = plan_.input_of(index);
  const bool follows = upcoming_ && upcoming_index_ == index;
  Frame frame{index, follows ? std::move(*upcoming_) : plan_.scene(index), {}};
  Likeness to_previous = follows ? to_upcoming_ : Likeness::none;
  if (!follows && index > input.first_frame) to_previous = likeness_of(plan_.scene(index - 1), frame.scene);

  upcoming_index_ = index + 1;
  upcoming_.reset();
  if (upcoming_index_ < input.first_frame + input.frames) upcoming_ = plan_.scene(upcoming_index_);
  to_upcoming_ = upcoming_ ? likeness_of(frame.scene, *upcoming_) : Likeness::none;

  if (!follows || to_previous == Likeness::none) run_ = index;
  const Likeness closest = std::max(to_previous, to_upcoming_);
  if (closest == Likeness::geometry) frame.sharing = {run_, {}, false};
  if (closest == Likeness::lighting) {
    const auto place = static_cast<int>((index - input.first_frame) % frames_per_batch);
    frame.sharing = {run_, place, follows && to_previous == Likeness::lighting && place > 0};
  }
  return frame;
}

}  // namespace headlight
