// The threads that draw, each with a context of its own.
#pragma once

#include <deque>
#include <future>
#include <thread>

#include "base/threads.hpp"
#include "batch/assembly.hpp"
#include "batch/frame_source.hpp"
#include "batch/loader.hpp"

namespace headlight {

/// A frame with what it reads, and where it goes.
struct Task : Frame {
  Shared<Loaded> loaded;
  std::shared_ptr<Assembly> assembly;

  [[nodiscard]] std::optional<std::size_t> run() const {
    return sharing ? std::optional(sharing->run) : std::nullopt;
  }
};

class Crew {
 public:
  Crew(const Plan& plan, Ledger& ledger);
  ~Crew() { finish(); }
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  /// Sets the driver up for the products that are not `finished`. Call first, while no other thread is at
  /// work.
  void share_cpus(const std::vector<std::uint8_t>& finished) const;

  /// Opens the device in the background, if that has not begun.
  void start();

  /// Waits while enough frames are queued. More threads are started as frames give them something to do.
  void submit(Task frame);

  /// Returns when every frame that was started has been written, and the device is closed.
  void finish();

 private:
  struct Device {
    std::vector<void*> spare_displays;
    DeviceInfo info;
  };

  void lead();
  void assist(const Device& device, std::size_t spare);
  void serve(const DeviceInfo& device);
  void close();
  std::optional<Task> next_frame(std::optional<std::size_t> own_run);
  void draw(Renderer& renderer, Task taken);

  const Plan& plan_;
  Ledger& ledger_;
  std::size_t most_threads_;
  JobGroup writing_;
  std::promise<Device> opened_;
  std::shared_future<Device> device_ = opened_.get_future();
  std::vector<std::thread> threads_;
  std::optional<std::size_t> last_submitted_run_;
  std::size_t submitted_runs_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> queue_;
  std::set<std::size_t> taken_runs_;  // a run stays with the thread that holds its G-buffer
  bool closed_ = false;
};

}  // namespace headlight
