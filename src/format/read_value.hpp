// Reading one plain value from JSON, with errors that say where it is and what was expected. For .cpp
// files only.
#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "format/document.hpp"

namespace headlight {

/// The value being read: its origin, and a chain of keys up to the top.
struct Place {
  const Origin& origin;
  const Place* parent = nullptr;
  std::string_view key = {};
  Range range = {};
  bool null_resets = false;

  [[nodiscard]] Place at(std::string_view child) const { return at(child, range); }
  [[nodiscard]] Place at(std::string_view child, Range child_range) const {
    return {origin, this, child, child_range, null_resets};
  }
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void expected(std::string_view what, const Json& found) const;
};

void read_value(const Json& json, bool& value, const Place& place);
void read_value(const Json& json, int& value, const Place& place);
void read_value(const Json& json, double& value, const Place& place);
void read_value(const Json& json, std::string& value, const Place& place);
void read_value(const Json& json, FilePath& value, const Place& place);
void read_value(const Json& json, PathTemplate& value, const Place& place);
void read_value(const Json& json, Color& value, const Place& place);
void read_value(const Json& json, glm::dmat4& value, const Place& place);
void read_value(const Json& json, LightingModel& value, const Place& place);
void read_value(const Json& json, EnvironmentImage& value, const Place& place);
void read_value(const Json& json, SceneSource& value, const Place& place);
void read_value(const Json& json, NameOrIndex& value, const Place& place);
void read_value(const Json& json, UpDirection& value, const Place& place);
void read_value(const Json& json, MeshSource& value, const Place& place);
void read_value(const Json& json, Background& value, const Place& place);
void read_value(const Json& json, RawValue& value, const Place& place);
void read_value(const Json& json, Settings& value, const Place& place);

/// Which of `words` the value is.
std::size_t read_word(const Json& json, const std::vector<std::string>& words, const Place& place);

template <int N, class T>
void read_value(const Json& json, glm::vec<N, T>& value, const Place& place) {
  if (!json.is_array() || json.size() != N) place.expected(fmt::format("a list of {} numbers", N), json);
  for (int i = 0; i < N; ++i) read_value(json[i], value[i], place.at(std::to_string(i)));
}

template <class Enum>
  requires std::is_enum_v<Enum>
void read_value(const Json& json, Enum& value, const Place& place) {
  value = static_cast<Enum>(read_word(json, word_list<Enum>(), place));
}

}  // namespace headlight
