#include "render/relight/frame_group.hpp"

#include <algorithm>
#include <utility>

#include "gl/context.hpp"

namespace headlight {

void FrameGroup::open(std::size_t places, Draw draw) {
  waiting_ = {std::move(draw), std::vector<std::shared_ptr<const World>>(places),
              std::vector<std::shared_ptr<RenderedFrame>>(places)};
}

void FrameGroup::add(std::size_t place, const std::shared_ptr<const World>& world,
                     const std::shared_ptr<RenderedFrame>& result) {
  Waiting& group = waiting_.value();
  std::ranges::replace(group.worlds, nullptr, world);
  group.worlds[place] = world;
  group.results[place] = result;
  if (place + 1 == group.results.size()) flush();
}

void FrameGroup::then(std::function<void()> action) {
  if (!waiting_) return timeline_.then(std::move(action));
  waiting_->actions.push_back(std::move(action));
}

void FrameGroup::flush() {
  if (!waiting_) return;
  const Waiting group = *std::exchange(waiting_, std::nullopt);
  try {
    draw_and_read_back(group);
    require_no_gl_error();
  } catch (...) {
    for (const std::shared_ptr<RenderedFrame>& result : group.results) {
      if (result) result->failure = current_error();
    }
  }
  for (const auto& action : group.actions) timeline_.then(action);
}

// Each frame of a group is given an equal share of its times.
void FrameGroup::draw_and_read_back(const Waiting& group) {
  const std::vector<std::shared_ptr<RenderedFrame>>& results = group.results;
  FrameTimes shared;
  const Drawn drawn = group.draw(group.worlds, results.size() == 1 ? results[0]->times : shared);
  const auto frames = static_cast<double>(std::ssize(results) - std::ranges::count(results, nullptr));
  for (std::size_t place = 0; place < results.size(); ++place) {
    if (!results[place]) continue;
    FrameTimes& times = results[place]->times;
    for (const StepTime& pass : shared.passes) add_time(times.passes, pass.name, pass.ms / frames);
    for (const StepTime& step : shared.cpu) add_time(times.cpu, step.name, step.ms / frames);
    read_back_picture(timeline_, drawn.target, static_cast<int>(place), drawn.tile, results[place]);
  }
}

}  // namespace headlight
