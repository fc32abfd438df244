// Measuring wall time, and naming what was measured.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

namespace headlight {

class Stopwatch {
 public:
  [[nodiscard]] double ms() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

struct StepTime {
  std::string_view name;  // lasts as long as the process, as a string literal does
  double ms = 0;
};
using StepTimes = std::vector<StepTime>;

struct FrameTimes {
  StepTimes passes;
  StepTimes cpu;
};

/// Adds to the step of that name, which goes last if it is new.
inline void add_time(StepTimes& steps, std::string_view name, double ms) {
  for (StepTime& step : steps) {
    if (step.name == name) {
      step.ms += ms;
      return;
    }
  }
  steps.push_back({name, ms});
}

inline std::optional<double> time_of(const StepTimes& steps, std::string_view name) {
  for (const StepTime& step : steps) {
    if (step.name == name) return step.ms;
  }
  return std::nullopt;
}

inline double total_ms(const StepTimes& steps) {
  double sum = 0;
  for (const StepTime& step : steps) sum += step.ms;
  return sum;
}

}  // namespace headlight
