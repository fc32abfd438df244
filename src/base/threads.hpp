// The process's one pool of threads for work on the CPU.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>

namespace headlight {

/// The first call counts, and comes before the rest. With one job, or without this call, work runs on the
/// calling thread.
void start_thread_pool(int jobs);

/// Jobs on the pool that someone waits for. They must not throw.
class JobGroup {
 public:
  /// post() waits while `most` of the group's jobs are unfinished, which bounds the memory they hold.
  explicit JobGroup(std::size_t most) : most_(most) {}
  ~JobGroup() { wait(); }
  JobGroup(const JobGroup&) = delete;
  JobGroup& operator=(const JobGroup&) = delete;

  void post(std::function<void()> job);
  void wait();

 private:
  std::size_t most_;
  std::size_t unfinished_ = 0;
  std::mutex mutex_;
  std::condition_variable finished_;
};

/// Calls `body` with 0 to count - 1, here and on any idle threads. Safe inside a job. If calls throw,
/// the exception of the lowest index is rethrown, so errors do not depend on scheduling.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls body(first, end) on consecutive ranges of `grain` items.
template <class Body>
void parallel_ranges(std::size_t count, std::size_t grain, const Body& body) {
  parallel_for((count + grain - 1) / grain,
               [&](std::size_t range) { body(range * grain, std::min(count, (range + 1) * grain)); });
}

}  // namespace headlight
