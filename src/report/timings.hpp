// The timings file: writing it, joining several, and comparing two.
#pragma once

#include "report/report.hpp"

namespace headlight {

constexpr int timings_format_version = 1;

void write_timings(const std::string& path, const Plan& plan, const RunResult& result);

struct MergedTimings {
  std::string text;
  std::vector<std::string> problems;  // the frames that are missing or failed
};

/// The files must be of one plan. Where several have a frame, the one that got furthest counts.
MergedTimings merge_timings(const std::vector<std::string>& paths);

/// One entry for each frame of a benchmark, or for the whole of any other run. Refuses different devices.
Report compare_timings(const std::string& expected, const std::string& actual, double max_slowdown_percent);

}  // namespace headlight
