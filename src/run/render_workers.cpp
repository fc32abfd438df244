#include "run/render_workers.hpp"

#include <algorithm>
#include <utility>

namespace headlight {
namespace {

/// The variable lets tests take the GPU's path on a machine that has none.
Workarounds workarounds_for(const DeviceInfo& device) {
  return {device.software && std::getenv("HEADLIGHT_TREAT_AS_GPU") == nullptr};
}

}  // namespace

void RenderWorkers::begin(RunLog& log, std::size_t most_threads, std::size_t most_queued) {
  if (device_.valid() && !device_.get().info) close();  // so that this plan tries the device again
  const std::scoped_lock lock(mutex_);
  log_ = &log;
  most_threads_ = most_threads;
  most_queued_ = most_queued;
  last_run_.reset();
  runs_submitted_ = 0;
  finishing_ = closing_ = false;
  if (!threads_.empty()) return;
  std::promise<Device> opened;
  device_ = opened.get_future();
  threads_.emplace_back(&RenderWorkers::open_and_serve, this, std::move(opened));
}

/// Each run that waits holds files in memory, so those are few. A run's later frames need no more files, and
/// there is room for a group of them for each thread, so that an idle thread can reach the next run.
bool RenderWorkers::has_room_for(const Job& job) const {
  const auto first_frames = static_cast<std::size_t>(std::ranges::count(queue_, true, &Job::starts_run));
  const std::size_t later_frames = queue_.size() - first_frames;
  return (!job.starts_run || first_frames < most_queued_) && later_frames < most_threads_ * frames_per_group;
}

void RenderWorkers::submit(Job job) {
  job.starts_run = !job.run || std::exchange(last_run_, job.run) != job.run;
  if (job.starts_run) ++runs_submitted_;
  if (threads_.size() < std::min(runs_submitted_, most_threads_))
    threads_.emplace_back([this, device = device_, spare = threads_.size() - 1] {
      serve_on_spare_display(device.get(), spare);
    });
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closing_ || has_room_for(job); });
  if (!closing_) queue_.push_back(std::move(job));
  changed_.notify_all();
}

void RenderWorkers::finish() {
  if (log_ == nullptr) return;
  if (const std::optional<DeviceInfo>& info = device_.get().info)
    log_->set_device(*info, !workarounds_for(*info).time_by_wall_clock);
  std::unique_lock lock(mutex_);
  finishing_ = true;
  changed_.notify_all();
  changed_.wait(lock, [&] { return queue_.empty() && busy_threads_ == 0; });
  log_ = nullptr;
}

void RenderWorkers::close() {
  finish();
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

void RenderWorkers::open_and_serve(std::promise<Device> opened) {
  const Stopwatch watch;
  OpenDevice device;
  try {
    device = open_device(device_choice_);
  } catch (...) {
    log_->stop(current_error());
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    queue_.clear();
    changed_.notify_all();
    return opened.set_value({});
  }
  log_->add_setup("context", watch.ms());
  if (!device.warning.empty()) log_->warn(device.warning);
  opened.set_value({device.spare_displays, device.info});
  serve(device.info, 0);
}

void RenderWorkers::serve_on_spare_display(const Device& device, std::size_t spare) {
  if (spare >= device.spare_displays.size()) return;
  std::optional<Context> context;
  try {
    context.emplace(device.spare_displays[spare]);
  } catch (const Error&) {
    return;  // the others manage without it
  }
  if (current_renderer() == device.info->renderer) serve(*device.info, spare + 1);
}

void RenderWorkers::serve(const DeviceInfo& device, std::size_t number) {
  Renderer renderer(workarounds_for(device));
  std::optional<std::size_t> own_run;
  bool busy = false;
  const auto may_take = [&](const Job& job) {
    return number < most_threads_ && (!job.run || job.run == own_run || !taken_runs_.contains(*job.run));
  };
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock,
                  [&] { return closing_ || (finishing_ && busy) || std::ranges::any_of(queue_, may_take); });
    const auto found = std::ranges::find_if(queue_, may_take);
    if (found == queue_.end() && !busy) return;
    Job job;
    if (found != queue_.end()) {
      job = std::move(*found);
      queue_.erase(found);
      if (!std::exchange(busy, true)) ++busy_threads_;
    }
    if (own_run) taken_runs_.erase(*own_run);
    own_run = job.run;
    if (own_run) taken_runs_.insert(*own_run);
    changed_.notify_all();

    lock.unlock();
    const bool is_last = !job.draw;
    if (is_last) {
      renderer.finish();
      log_->add_setup("compile", renderer.take_compile_ms());
      renderer.drop_stale_programs();
    } else if (!log_->stopping()) {
      job.draw(renderer);
    }
    job = {};  // which may free a large mesh, so the lock is not held yet
    if (!own_run) renderer.drop_unused();
    lock.lock();
    if (!is_last) continue;
    busy = false;
    --busy_threads_;
    changed_.notify_all();
  }
}

}  // namespace headlight
