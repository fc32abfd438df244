// The record of a run, which every thread writes to.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include "plan/plan.hpp"
#include "run/results.hpp"

namespace headlight {

/// Its functions are called from any thread, but never two at once.
struct Observer {
  std::function<void(const std::string&)> warn;
  std::function<void(std::size_t done, std::size_t failed, std::size_t total)> progress;
};

class RunLog {
 public:
  RunLog(const Plan& plan, Observer observer);

  /// About the run as a whole. A repeated warning is passed on once.
  void warn(const std::string& message);

  /// Adds to a frame's warnings, and passes on those that are new. Under --strict it throws them as an Error.
  /// `picture_warning` says that the picture is blank or nearly so, if it is.
  void warn_of_frame(std::size_t frame, std::vector<std::string> warnings,
                     const std::string& picture_warning = "");

  /// Counts a frame as dealt with, for the progress.
  void advance();
  void add_times(std::size_t frame, const StepTimes& passes, const StepTimes& cpu,
                 std::shared_ptr<const BenchStatistics> statistics = nullptr);
  void set_triangles(std::size_t frame, std::size_t triangles);
  void add_closest(std::size_t frame, double psnr);
  void add_setup(std::string_view name, double ms);
  void set_device(const DeviceInfo& device, bool gpu_clock);

  // A frame's status only ever gets worse.
  void mark(std::size_t first, std::size_t count, Status status);
  void fail(std::size_t first, std::size_t count, const Error& error);
  void record(std::size_t first, std::size_t count, const Comparison& comparison);

  /// Records an error that ends the run. No more frames are started after it.
  void stop(const Error& error);
  [[nodiscard]] bool stopping() const;

  /// Call this only when no thread writes to the log any more.
  RunResult take() { return std::move(result_); }

 private:
  /// Passes `message` on to the observer, unless one with the same `topic` has been passed on.
  void warn_once(const std::string& message, const std::string& topic);
  void worsen(std::size_t frame, Status status, const std::string& message);

  const Plan& plan_;
  Observer observer_;
  std::mutex mutex_;
  RunResult result_;
  std::set<std::uint64_t> warned_;
  std::shared_ptr<const std::vector<std::string>> latest_warnings_;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace headlight
