// Reading a timings file back. For .cpp files only.
#pragma once

#include <nlohmann/json.hpp>

#include "base/input_file.hpp"
#include "report/timings.hpp"

namespace headlight {

/// Checks every key that merging and comparing rely on, so that they need not.
inline Json read_timings(const std::string& path) {
  Json json = parse_json(read_file(path), path);
  try {
    if (const int format = json.at("format"); format > timings_format_version) {
      throw bad_input("{}: this headlight reads timings of format {}, not {}; upgrade it", path,
                      timings_format_version, format);
    }
    const auto require_steps = [](const Json& steps) {
      for (const Json& step : steps.get_ref<const Json::array_t&>())
        std::ignore = std::tuple(step.at("name").get<std::string>(), step.at("ms").get<double>(),
                                 step.value("min", 0.0), step.value("p95", 0.0));
    };
    std::ignore = std::tuple(json.at("plan").at("hash").get<std::string>(),
                             json.at("plan").at("frames").get<std::size_t>(),
                             json.at("total_ms").get<double>(), json.at("clock").get<std::string>());
    if (!json.at("device").is_null()) json["device"].at("renderer").get<std::string>();
    require_steps(json.at("setup"));
    for (const Json& frame : json.at("frames").get_ref<const Json::array_t&>()) {
      std::ignore = std::tuple(frame.at("index").get<std::size_t>(), frame.at("input").get<std::string>(),
                               frame.at("status").get<std::string>(), frame.value("error", ""),
                               frame.value("ms", 0.0), frame.value("min", 0.0), frame.value("p95", 0.0));
      require_steps(frame.value("passes", Json::array()));
      if (frame.contains("earlier")) require_steps(frame["earlier"].at("passes"));
    }
  } catch (const Json::exception& error) {
    const std::string_view text = error.what();
    throw bad_input("{}: not a timings file of headlight's: {}", path, text.substr(text.find("] ") + 2));
  }
  return json;
}

/// Such as "bunny.obj ks=0.4 shininess=64".
inline std::string frame_name(const Json& frame) {
  std::string name = frame["input"];
  const Json parameters = frame.value("parameters", Json::object());
  for (const auto& entry : parameters.items()) {
    name +=
        fmt::format(" {}={}", entry.key(),
                    entry.value().is_string() ? entry.value().get<std::string>() : json_text(entry.value()));
  }
  return name;
}

}  // namespace headlight
