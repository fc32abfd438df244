// Gating on timings without failing on noise.
#include <array>
#include <set>

#include "base/text.hpp"
#include "report/timings_read.hpp"

namespace headlight {
namespace {

struct Measure {
  double ms = 0;
  double jitter = 0;  // how far the median lay above the best run
};

/// A frame's time under "total", and each pass's under its name.
using Measures = std::map<std::string, Measure>;

void add(Measure& measure, const Json& timed) {
  const double ms = timed.value("ms", 0.0);
  measure.ms += ms;
  measure.jitter += std::max(std::min(ms, timed.value("p95", ms)) - timed.value("min", ms), 0.0);
}

void add(Measures& measures, const Json& frame) {
  add(measures["total"], frame);
  for (const Json& pass : frame.value("passes", Json::array())) add(measures[pass["name"]], pass);
}

/// The frames that were drawn, by name. The input's folder is left out, as it differs between checkouts.
std::map<std::string, Json> drawn_frames(const Json& timings) {
  std::map<std::string, Json> frames;
  for (Json frame : timings["frames"]) {
    if (frame["status"] != "ok" && frame["status"] != "mismatch") continue;
    frame["input"] = fs::path(frame["input"].get<std::string>()).filename().string();
    const std::string name = frame_name(frame);
    frames.emplace(
        frames.contains(name) ? fmt::format("{} (frame {})", name, frame["index"].get<std::size_t>()) : name,
        frame);
  }
  return frames;
}

/// A StepTime does not own its name, and a report outlives the file that the name was read from.
std::string_view lasting(const std::string& name) {
  static std::set<std::string> names;
  return *names.insert(name).first;
}

struct Gate {
  double max_slowdown_percent;
  double floor_ms;

  [[nodiscard]] Entry judge(const std::string& name, const Measures& expected, const Measures& actual) const {
    const auto change = [](const Measure& before, const Measure& after) {
      return fmt::format("{:.3f} ms to {:.3f} ms ({:+.0f}%)", before.ms, after.ms,
                         before.ms > 0 ? 100 * (after.ms / before.ms - 1) : 0);
    };
    std::vector<std::string> slower;
    for (const auto& [pass, after] : actual) {
      const auto found = expected.find(pass);
      if (found == expected.end()) continue;  // a new pass counts in the total
      const Measure& before = found->second;
      // A pass that is a small part of the frame has the frame's noise, and cannot matter by itself.
      const double small = pass == "total" ? 0 : 0.1 * expected.at("total").ms;
      const double least = std::max(floor_ms, small) + before.jitter + after.jitter;
      if (after.ms > before.ms * (1 + max_slowdown_percent / 100) && after.ms - before.ms > least)
        slower.push_back(pass + " " + change(before, after));
    }
    Entry entry{{Status::ok, change(expected.at("total"), actual.at("total"))}, name};
    if (!slower.empty()) entry = {{Status::mismatch, "slower: " + joined(slower, "; ")}, name};
    for (const auto& [pass, after] : actual) {
      if (pass != "total") entry.passes.push_back({lasting(pass), after.ms});
    }
    return entry;
  }
};

}  // namespace

Report compare_timings(const std::string& expected_path, const std::string& actual_path,
                       double max_slowdown_percent) {
  const Json expected = read_timings(expected_path);
  const Json actual = read_timings(actual_path);
  const auto device_of = [](const Json& timings) {
    return timings["device"].is_null() ? "" : timings["device"]["renderer"].get<std::string>();
  };
  if (!device_of(expected).empty() && !device_of(actual).empty() &&
      (device_of(expected) != device_of(actual) || expected["clock"] != actual["clock"])) {
    throw bad_input(
        "timings of different devices cannot be compared: {} is from {}, and {} from {}; measure both on one "
        "device",
        expected_path, device_of(expected), actual_path, device_of(actual));
  }
  const Gate gate{max_slowdown_percent, actual["clock"] == "gpu" ? 0.05 : 0.5};
  const std::map<std::string, Json> after = drawn_frames(actual);
  Report report;
  report.device = device_of(actual);
  std::array<Measures, 2> single_draws;  // too noisy one by one, so they are judged as a sum
  for (const auto& [name, frame] : drawn_frames(expected)) {
    const auto found = after.find(name);
    if (found == after.end()) {
      report.entries.push_back({{Status::mismatch, "it was not measured in " + actual_path}, name});
      continue;
    }
    const bool repeated = frame.contains("min") && found->second.contains("min");
    std::array<Measures, 2> own;
    add((repeated ? own : single_draws)[0], frame);
    add((repeated ? own : single_draws)[1], found->second);
    if (repeated) report.entries.push_back(gate.judge(name, own[0], own[1]));
  }
  if (!single_draws[0].empty())
    report.entries.push_back(gate.judge("all frames", single_draws[0], single_draws[1]));
  return report;
}

}  // namespace headlight
