// Joining the timings of shards and resumed runs.
#include <algorithm>
#include <array>

#include "report/timings_read.hpp"

namespace headlight {
namespace {

/// A frame that was drawn says more than one that was skipped, and either settles a failure to draw it.
/// Whether it matches its reference can change either way, so there the later file wins.
bool supersedes(const Json& later, const Json& earlier) {
  constexpr std::array<std::string_view, 5> order{"pending", "failed", "mismatch", "skipped", "ok"};
  const auto place = [&](const Json& frame) {
    return std::ranges::find(order, frame["status"].get<std::string>());
  };
  return later["status"] == "mismatch" || place(later) >= place(earlier);
}

/// A resumed run keeps an earlier run's measurements of a frame under "earlier". This makes them the frame's
/// own again, and returns them, since they also name the device that they came from.
std::optional<Json> restore_earlier(Json& frame) {
  if (!frame.contains("earlier")) return std::nullopt;
  Json earlier = std::move(frame["earlier"]);
  frame.erase("earlier");
  if (frame["status"] == "skipped") frame["status"] = "ok";
  for (const char* key : {"ms", "passes", "cpu"}) frame[key] = earlier[key];
  if (earlier.contains("triangles")) frame["triangles"] = earlier["triangles"];
  return earlier;
}

/// The first device that is met becomes the merged file's. A frame that was drawn on another device gets its
/// own "device" and "clock".
void settle_device(Json& frame, const Json& source, Json& merged) {
  const Json device = source.value("device", Json());
  if (device.is_null() || device == merged["device"]) return;
  Json& owner = merged["device"].is_null() ? merged : frame;
  owner.update({{"device", device}, {"clock", source.value("clock", Json())}});
}

void add_setup(Json& sum, const Json& steps) {
  for (const Json& step : steps) {
    const auto same =
        std::ranges::find_if(sum, [&](const Json& other) { return other["name"] == step["name"]; });
    if (same == sum.end()) {
      sum.push_back(step);
    } else {
      (*same)["ms"] = (*same)["ms"].get<double>() + step["ms"].get<double>();
    }
  }
}

std::vector<std::string> problems_of(const std::map<std::size_t, Json>& frames, std::size_t planned) {
  std::vector<std::string> problems;
  std::size_t next = 0;
  const auto missing_before = [&](std::size_t end) {
    if (next + 1 == end) problems.push_back(fmt::format("frame {} is missing", next));
    if (next + 1 < end) problems.push_back(fmt::format("frames {} to {} are missing", next, end - 1));
  };
  for (const auto& [index, frame] : frames) {
    if (frame["status"] == "pending") continue;
    missing_before(index);
    next = index + 1;
    if (frame["status"] == "failed")
      problems.push_back(
          fmt::format("frame {} ({}) failed: {}", index, frame_name(frame), frame.value("error", "")));
    if (frame["status"] == "mismatch")
      problems.push_back(fmt::format("frame {} ({}) failed its comparison", index, frame_name(frame)));
  }
  missing_before(planned);
  return problems;
}

}  // namespace

MergedTimings merge_timings(const std::vector<std::string>& paths) {
  Json merged;
  std::map<std::size_t, Json> frames;
  for (const std::string& path : paths) {
    Json part = read_timings(path);
    Json own_frames = std::move(part["frames"]);
    part.erase("frames");
    if (merged.is_null()) {
      merged = part;
    } else {
      if (part["plan"] != merged["plan"])
        throw bad_input(
            "{} and {} are timings of different plans; run every shard with the same inputs and options",
            paths[0], path);
      merged["total_ms"] = merged["total_ms"].get<double>() + part["total_ms"].get<double>();
      add_setup(merged["setup"], part["setup"]);
    }
    for (Json& frame : own_frames) {
      const std::optional<Json> earlier = restore_earlier(frame);
      settle_device(frame, earlier ? *earlier : part, merged);
      Json& kept = frames[frame["index"].get<std::size_t>()];
      if (kept.is_null() || supersedes(frame, kept)) kept = std::move(frame);
    }
  }

  std::string text = "{\n";
  for (const auto& entry : merged.items())
    text += fmt::format("  {}: {},\n", json_text(entry.key()), json_text(entry.value()));
  text += "  \"frames\": [";
  for (const auto& entry : frames)
    text += (text.back() == '[' ? "\n    " : ",\n    ") + json_text(entry.second);
  return {text + "\n  ]\n}\n", problems_of(frames, merged["plan"]["frames"])};
}

}  // namespace headlight
