// The threads that draw, each with an OpenGL context and a Renderer of its own. They can serve plan after
// plan.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "render/renderer.hpp"
#include "run/run_log.hpp"

namespace headlight {

class RenderWorkers {
 public:
  /// llvmpipe rasterises on all cores, but prepares a context's triangles on that context's one thread. More
  /// contexts spread that work. Each needs a display of its own, and open_device() finds at most four.
  static constexpr std::size_t most_contexts = 4;

  struct Job {
    std::optional<std::size_t>
        run;  // the jobs of one run stay with the thread that holds its G-buffer or its group
    std::function<void(Renderer&)> draw;
    bool starts_run = true;  // submit() sets it
  };

  /// `device` is as --device takes it.
  explicit RenderWorkers(std::string device) : device_choice_(std::move(device)) {}
  ~RenderWorkers() { close(); }
  RenderWorkers(const RenderWorkers&) = delete;
  RenderWorkers& operator=(const RenderWorkers&) = delete;

  /// Starts a plan, and the opening of the device in the background unless it is open. If that fails, `log`
  /// is stopped. Up to `most_threads` threads are started, as jobs give them something to do.
  void begin(RunLog& log, std::size_t most_threads, std::size_t most_queued);

  [[nodiscard]] const std::string& device_choice() const { return device_choice_; }

  /// Waits while the queue is full.
  void submit(Job job);

  /// Ends the plan. Returns when every job has run and its frames have been delivered.
  void finish();

  /// As finish(), and then the contexts are gone too. Closing them is what saves Mesa's shader cache.
  void close();

 private:
  struct Device {
    std::vector<void*> spare_displays;
    std::optional<DeviceInfo> info;  // none if it could not be opened
  };

  [[nodiscard]] bool has_room_for(const Job& job) const;
  void open_and_serve(std::promise<Device> opened);
  void serve_on_spare_display(const Device& device, std::size_t spare);
  void serve(const DeviceInfo& device, std::size_t number);

  std::string device_choice_;
  std::shared_future<Device> device_;
  std::vector<std::thread> threads_;

  // Of the current plan.
  RunLog* log_ = nullptr;
  std::size_t most_threads_ = 0;
  std::size_t most_queued_ = 0;
  std::optional<std::size_t> last_run_;
  std::size_t runs_submitted_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> queue_;
  std::set<std::size_t> taken_runs_;
  std::size_t busy_threads_ = 0;  // that may hold frames which they have not yet delivered
  bool finishing_ = false;
  bool closing_ = false;
};

}  // namespace headlight
