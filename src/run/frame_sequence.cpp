#include "run/frame_sequence.hpp"

namespace headlight {

PlannedFrame FrameSequence::next(std::size_t index) {
  const Input& input = plan_.input_of(index);
  const bool follows = upcoming_ && upcoming_index_ == index;
  PlannedFrame frame{index, follows ? std::move(*upcoming_) : plan_.scene(index), {}};
  SharedWork with_previous = follows ? with_upcoming_ : SharedWork::none;
  if (!follows && index > input.first_frame)
    with_previous = work_shared_by(plan_.scene(index - 1), frame.scene);

  // The next frame's scene is built now, to compare it with this one, and kept for the next call.
  upcoming_index_ = index + 1;
  upcoming_.reset();
  if (upcoming_index_ < input.first_frame + input.frames) upcoming_ = plan_.scene(upcoming_index_);
  with_upcoming_ = upcoming_ ? work_shared_by(frame.scene, *upcoming_) : SharedWork::none;

  // A frame takes the route on which it shares the most with either neighbour.
  const SharedWork most = std::max(with_previous, with_upcoming_);
  const auto place = static_cast<int>((index - input.first_frame) % frames_per_group);
  const bool joins_previous = follows && with_previous == most && place > 0;
  const bool may_relight = most != SharedWork::mesh_pass;
  // A G-buffer serves for as long as neighbours share anything, and a pass over the meshes only for one
  // group.
  const bool continues_run = may_relight ? follows && with_previous != SharedWork::none : joins_previous;
  if (!continues_run) run_ = index;
  if (most == SharedWork::gbuffer) {
    frame.sharing = {run_, input.as_lit().model_inputs};
  } else if (most != SharedWork::none) {
    frame.sharing = {run_,        input.as_lit().model_inputs,    place, joins_previous,
                     may_relight, input.as_lit().same_body_colors};
  }
  return frame;
}

}  // namespace headlight
