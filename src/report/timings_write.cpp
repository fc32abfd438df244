// Written a frame at a time, so that a million frames need no tree in memory.
#include <nlohmann/json.hpp>
#include <utility>

#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "report/timings.hpp"

namespace headlight {
namespace {

/// To the nanosecond, so that a frame's printed passes add up to its printed time.
std::string steps_text(const StepTimes& steps, const BenchStatistics* statistics) {
  std::string text = "[";
  for (std::size_t i = 0; i < steps.size(); ++i) {
    text += fmt::format(R"({}{{"name": "{}", "ms": {:.6f})", i > 0 ? ", " : "", steps[i].name, steps[i].ms);
    if (statistics != nullptr)
      text += fmt::format(R"(, "min": {:.6f}, "p95": {:.6f})", statistics->min[i].ms, statistics->p95[i].ms);
    text += '}';
  }
  return text + "]";
}

/// What the file at `path` measured of this plan's frames, by index. A resumed run is about to replace it,
/// and will not draw them again.
std::map<std::size_t, std::string> earlier_measurements(const std::string& path, const Plan& plan) {
  std::map<std::size_t, std::string> measurements;
  if (!plan.request.resume || is_standard_stream(path) || !identify_file(path)) return measurements;
  Json source = Json::object();  // the device and the clock, which come before the frames
  std::string key;
  // Each frame is dropped as soon as it is parsed, since a tree of them all would take 4 kB a frame.
  const auto visit = [&](int depth, Json::parse_event_t event, Json& value) {
    using Event = Json::parse_event_t;
    if (depth == 1 && event == Event::key) key = value;
    if (depth == 1 && (event == Event::value || event == Event::object_end) &&
        (key == "device" || key == "clock"))
      source[key] = value;
    if (depth != 2 || event != Event::object_end || key != "frames") return true;
    Json& measured = value["earlier"];
    if (!value.value("passes", Json()).empty() && !value.contains("runs")) {
      measured = source;
      for (const char* name : {"ms", "passes", "cpu"}) measured[name] = value.at(name);
      if (value.contains("triangles")) measured["triangles"] = value["triangles"];
    }
    if (!measured.is_null()) measurements[value.at("index")] = json_text(measured);
    return false;
  };
  try {
    const Json rest = Json::parse(read_file(path), visit);
    if (rest.at("plan").at("hash") == plan.hash) return measurements;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is no timings file, so it holds none
  }
  return {};
}

std::string frame_text(const Plan& plan, const PlannedImage& planned, std::size_t index,
                       const FrameResult& frame, const std::string& earlier) {
  const BenchStatistics* statistics = frame.statistics.get();
  const bool has_output = statistics == nullptr && !planned.output.path.empty();
  std::string text = fmt::format(R"({{"index": {}, "input": {}, "output": {}, "status": "{}", "ms": {:.6f})",
                                 index, json_text(plan.input_of(index).argument),
                                 has_output ? json_text(planned.output.path) : "null", word_for(frame.status),
                                 total_ms(frame.passes));
  if (frame.triangles) text += fmt::format(R"(, "triangles": {})", *frame.triangles);
  if (statistics != nullptr) {
    text += fmt::format(R"(, "min": {:.6f}, "p95": {:.6f}, "runs": {})", statistics->total_min,
                        statistics->total_p95, statistics->runs);
    if (statistics->vertices)
      text += fmt::format(R"(, "vertex_invocations": {}, "fragment_invocations": {})", *statistics->vertices,
                          statistics->fragments.value_or(0));
  }
  if (!frame.message.empty())
    text += fmt::format(R"(, "{}": {})", frame.status == Status::failed ? "error" : "mismatch",
                        json_text(frame.message));
  if (!earlier.empty() && frame.passes.empty()) text += R"(, "earlier": )" + earlier;
  text += R"(, "warnings": )" + (frame.warnings ? json_text(Json(*frame.warnings)) : "[]");
  text += R"(, "parameters": {)";
  for (const AxisPosition& parameter : plan.parameters(index)) {
    text += fmt::format("{}{}: {}", text.back() == '{' ? "" : ", ", json_text(parameter.axis->name),
                        json_text(*parameter.step->value));
  }
  return text + fmt::format(R"(}}, "passes": {}, "cpu": {}}})", steps_text(frame.passes, statistics),
                            steps_text(frame.cpu, nullptr));
}

}  // namespace

void write_timings(const std::string& path, const Plan& plan, const RunResult& result) {
  const std::optional<DeviceInfo>& device = result.device;
  const std::string device_text =
      device ? fmt::format(R"({{"renderer": {}, "version": "{}", "software": {}}})",
                           json_text(device->renderer), device->version, device->software)
             : "null";
  StepTimes setup{{"context", 0}, {"load", 0}, {"compile", 0}};
  for (const StepTime& step : result.setup) add_time(setup, step.name, step.ms);

  std::map<std::size_t, std::string> earlier = earlier_measurements(path, plan);
  OutputFile file(path);
  std::string text = fmt::format(R"({{
  "format": {},
  "device": {},
  "clock": "{}",
  "total_ms": {:.3f},
  "plan": {{"hash": "{}", "frames": {}}},
  "setup": {},
  "frames": [)",
                                 timings_format_version, device_text, result.gpu_clock ? "gpu" : "wall",
                                 result.total_ms, plan.hash, plan.frames, steps_text(setup, nullptr));
  for (const PlannedImage& planned : plan.shard_images()) {
    for (std::size_t index = planned.first; index < planned.end(); ++index) {
      text += index == result.first_frame ? "\n    " : ",\n    ";
      text += frame_text(plan, planned, index, result.frame(index),
                         earlier.contains(index) ? earlier[index] : "");
      if (text.size() < 65536) continue;
      file.write(text);
      text.clear();
    }
  }
  file.write(text + "\n  ]\n}\n");
  file.commit();
}

}  // namespace headlight
