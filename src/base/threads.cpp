#include "base/threads.hpp"

#include <atomic>
#include <deque>
#include <memory>
#include <thread>
#include <utility>

namespace headlight {
namespace {

struct Pool {
  std::mutex mutex;
  std::condition_variable posted;
  std::deque<std::function<void()>> jobs;
  std::size_t threads = 0;

  void post(std::function<void()> job) {
    if (threads == 0) return job();
    {
      const std::scoped_lock lock(mutex);
      jobs.push_back(std::move(job));
    }
    posted.notify_one();
  }

  [[noreturn]] void serve() {
    while (true) {
      std::unique_lock lock(mutex);
      posted.wait(lock, [&] { return !jobs.empty(); });
      const std::function<void()> job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      job();
    }
  }
};

/// Never destroyed: its threads wait for work until the process ends.
Pool& pool() {
  static Pool& instance = *new Pool;
  return instance;
}

/// One parallel_for. Helpers that start late find no index left and never touch `body`.
struct Loop {
  const std::function<void(std::size_t)>* body = nullptr;
  std::size_t count = 0;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::condition_variable finished;
  std::size_t done = 0;
  std::size_t failed_index = 0;
  std::exception_ptr failure;

  void help() {
    for (std::size_t index = next++; index < count; index = next++) {
      std::exception_ptr thrown;
      try {
        (*body)(index);
      } catch (...) {
        thrown = std::current_exception();
      }
      const std::scoped_lock lock(mutex);
      if (thrown && (!failure || index < failed_index)) {
        failure = std::move(thrown);
        failed_index = index;
      }
      if (++done == count) finished.notify_one();
    }
  }
};

}  // namespace

void start_thread_pool(int jobs) {
  static bool called = false;
  if (std::exchange(called, true) || jobs < 2) return;
  pool().threads = static_cast<std::size_t>(jobs);
  for (int i = 0; i < jobs; ++i) std::thread([] { pool().serve(); }).detach();
}

void JobGroup::post(std::function<void()> job) {
  {
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [&] { return unfinished_ < most_; });
    ++unfinished_;
  }
  pool().post([this, job = std::move(job)]() mutable {
    job();
    job = nullptr;  // what it holds is freed before anyone hears that it is done
    const std::scoped_lock lock(mutex_);
    --unfinished_;
    finished_.notify_all();
  });
}

void JobGroup::wait() {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return unfinished_ == 0; });
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) return body(0);
  const auto loop = std::make_shared<Loop>();
  loop->body = &body;
  loop->count = count;
  for (std::size_t i = 1; i < std::min(count, pool().threads); ++i) pool().post([loop] { loop->help(); });
  loop->help();
  std::unique_lock lock(loop->mutex);
  loop->finished.wait(lock, [&] { return loop->done == count; });
  if (loop->failure) std::rethrow_exception(std::move(loop->failure));
}

}  // namespace headlight
