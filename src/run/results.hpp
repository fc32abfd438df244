// What came of a run.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "gl/device.hpp"
#include "output/comparison.hpp"

namespace headlight {

enum class Status : std::uint8_t { pending, ok, skipped, mismatch, failed };

inline std::string_view word_for(Status status) {
  constexpr std::array words{"pending", "ok", "skipped", "mismatch", "failed"};
  return words.at(static_cast<std::size_t>(status));
}

/// What `bench` adds to a frame, whose own times are then medians.
struct BenchStatistics {
  StepTimes min;
  StepTimes p95;
  double total_min = 0;
  double total_p95 = 0;
  int runs = 0;
  std::optional<std::uint64_t> vertices;
  std::optional<std::uint64_t> fragments;
};

struct FrameResult {
  Status status = Status::pending;
  std::string message = {};                   // why it failed or mismatched
  std::optional<std::size_t> triangles = {};  // if it was drawn
  StepTimes passes = {};
  StepTimes cpu = {};
  std::shared_ptr<const BenchStatistics> statistics = {};
  std::shared_ptr<const std::vector<std::string>> warnings = {};  // null for none; neighbours share them
};

struct RunResult {
  std::optional<DeviceInfo> device;  // none if no frame needed one
  bool gpu_clock = false;
  StepTimes setup;
  double total_ms = 0;
  std::size_t first_frame = 0;
  std::vector<FrameResult> frames;                // this shard's
  std::map<std::string, Comparison> comparisons;  // by the actual image's path
  std::vector<std::string> unused_references;
  std::map<std::size_t, double> closest;  // with --against: each sheet's closest frame, and its PSNR
  std::optional<Error> fatal;             // what stopped the run
  ExitStatus status = ExitStatus::done;

  /// By its number in the plan.
  FrameResult& frame(std::size_t index) { return frames[index - first_frame]; }
  [[nodiscard]] const FrameResult& frame(std::size_t index) const { return frames[index - first_frame]; }

  [[nodiscard]] std::size_t count(Status wanted) const {
    return static_cast<std::size_t>(std::ranges::count(frames, wanted, &FrameResult::status));
  }
};

}  // namespace headlight
