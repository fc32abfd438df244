#include "batch/crew.hpp"

#include <algorithm>
#include <utility>

#include "base/interrupt.hpp"

namespace headlight {
namespace {

/// llvmpipe rasterises on all cores, but prepares a context's triangles on that context's one thread.
/// More contexts spread that work. Each needs a display of its own, and open_device() finds at most four.
constexpr std::size_t most_contexts = 4;

/// How many of the plan's largest frames may be in memory at one stage.
std::size_t frames_that_fit(const Plan& plan) {
  constexpr std::size_t budget_pixels = std::size_t{1} << 27;
  std::size_t pixels = 1;
  for (const Input& input : plan.inputs) {
    if (input.study)
      pixels = std::max(pixels, static_cast<std::size_t>(input.study->largest.x) * input.study->largest.y);
  }
  return std::max<std::size_t>(budget_pixels / pixels, 1);
}

/// Whether enough frames that share no work are left to keep every context busy. A sample decides.
bool has_work_for_all(const Plan& plan, const std::vector<std::uint8_t>& finished, std::size_t contexts) {
  constexpr std::size_t frames_per_context = 8;
  constexpr std::size_t samples = 8;
  std::vector<std::size_t> frames;
  for (std::size_t i = 0; i < finished.size(); ++i) {
    const Product& product = plan.share()[i];
    for (std::size_t frame = product.first; frame < product.first + product.count && finished[i] == 0;
         ++frame) {
      if (!plan.input_of(frame).error) frames.push_back(frame);
    }
  }
  if (frames.size() < frames_per_context * contexts) return false;
  FrameSource source(plan);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    if (source.next(frames[(frames.size() - 1) * sample / (samples - 1)]).sharing) return false;
  }
  return true;
}

}  // namespace

Crew::Crew(const Plan& plan, Ledger& ledger)
    : plan_(plan),
      ledger_(ledger),
      most_threads_(
          std::min({static_cast<std::size_t>(plan.request.jobs), most_contexts, frames_that_fit(plan)})),
      writing_(std::min(static_cast<std::size_t>(2) * plan.request.jobs, frames_that_fit(plan))) {}

// Contexts that are all busy do better on their own share of the CPUs than handing tiles to all of them.
void Crew::share_cpus(const std::vector<std::uint8_t>& finished) const {
  const int contexts = has_work_for_all(plan_, finished, most_threads_) ? static_cast<int>(most_threads_) : 1;
  configure_driver((plan_.request.jobs + contexts - 1) / contexts);
}

void Crew::start() {
  if (threads_.empty()) threads_.emplace_back([this] { lead(); });
}

void Crew::submit(Task frame) {
  start();
  if (!frame.run() || std::exchange(last_submitted_run_, frame.run()) != frame.run()) ++submitted_runs_;
  if (threads_.size() < std::min(submitted_runs_, most_threads_))
    threads_.emplace_back(
        [this, device = device_, spare = threads_.size() - 1] { assist(device.get(), spare); });
  std::unique_lock lock(mutex_);
  changed_.wait(lock,
                [&] { return closed_ || queue_.size() < static_cast<std::size_t>(plan_.request.jobs) + 2; });
  if (!closed_) queue_.push_back(std::move(frame));
  changed_.notify_all();
}

void Crew::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void Crew::finish() {
  close();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
  writing_.wait();
}

void Crew::lead() {
  const Stopwatch watch;
  OpenDevice device;
  try {
    device = open_device(plan_.request.device);
  } catch (...) {
    opened_.set_value({});
    ledger_.stop(current_error());
    return close();
  }
  ledger_.add_setup("context", watch.ms());
  if (!device.warning.empty()) ledger_.warn(device.warning);
  opened_.set_value({device.spare_displays, device.info});
  serve(device.info);
}

void Crew::assist(const Device& device, std::size_t spare) {
  if (spare >= device.spare_displays.size()) return;
  std::optional<Context> context;
  try {
    context.emplace(device.spare_displays[spare]);
  } catch (const Error&) {
    return;  // the others manage without it
  }
  if (current_renderer() == device.info.renderer) serve(device.info);
}

void Crew::serve(const DeviceInfo& device) {
  Renderer renderer(device.software);
  ledger_.set_device(device, renderer.uses_gpu_clock());
  std::optional<std::size_t> own_run;
  while (std::optional<Task> frame = next_frame(own_run)) {
    own_run = frame->run();
    if (!ledger_.stopping()) draw(renderer, std::move(*frame));
  }
  renderer.finish();
  ledger_.add_setup("compile", renderer.compile_ms());
}

std::optional<Task> Crew::next_frame(std::optional<std::size_t> own_run) {
  const auto is_free = [&](const Task& frame) {
    return !frame.run() || frame.run() == own_run || !taken_runs_.contains(*frame.run());
  };
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || std::any_of(queue_.begin(), queue_.end(), is_free); });
  const auto found = std::find_if(queue_.begin(), queue_.end(), is_free);
  if (found == queue_.end()) return std::nullopt;
  Task frame = std::move(*found);
  queue_.erase(found);
  if (own_run) taken_runs_.erase(*own_run);
  if (frame.run()) taken_runs_.insert(*frame.run());
  changed_.notify_all();
  return frame;
}

void Crew::draw(Renderer& renderer, Task taken) {
  const auto frame = std::make_shared<Task>(std::move(taken));
  try {
    const Shared<Loaded> held = std::move(frame->loaded);
    const Loaded& loaded = held->get();
    const std::uint64_t inputs =
        hash_of_inputs(frame->scene, [&](const std::string& path) { return loaded.digests.at(path); });
    renderer.render(frame->scene, loaded.assets, {frame->sharing},
                    [this, frame, inputs](const std::shared_ptr<Rendered>& rendered) {
                      writing_.post([frame, inputs, rendered] {
                        frame->assembly->add(frame->index, frame->scene, *rendered, inputs);
                      });
                    });
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the frame stays pending
  } catch (...) {
    frame->assembly->fail(frame->index, current_error());
  }
}

}  // namespace headlight
