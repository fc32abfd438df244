#include "format/read_value.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "format/read.hpp"

namespace headlight {
namespace {

std::string describe(const Range& range) {
  const bool bounded = range.max < Range::largest;
  if (range.open)
    return fmt::format("above {}{}", range.min, bounded ? fmt::format(" and below {}", range.max) : "");
  return fmt::format("from {} to {}", range.min, range.max);
}

/// A bare word must be one of the enum's; anything with a dot or a slash is a path.
template <class Enum>
void read_word_or_path(const Json& json, std::variant<Enum, FilePath>& value, const Place& place) {
  if (json.is_string() && json.get_ref<const std::string&>().find_first_of("./") != std::string::npos) {
    read_value(json, value.template emplace<FilePath>(), place);
  } else {
    read_value(json, value.template emplace<Enum>(), place);
  }
}

}  // namespace

void Place::fail(std::string_view problem) const {
  std::string path;
  for (const Place* step = this; step->parent != nullptr; step = step->parent) {
    path.insert(0, std::string(step->key) + (path.empty() ? ": " : "."));
  }
  throw bad_input("{}: {}{}", origin.name, path, problem);
}

void Place::expected(std::string_view what, const Json& found) const {
  constexpr std::size_t longest = 60;
  const std::string text = json_text(found);
  fail(fmt::format("expected {}, found {}{}", what, text.substr(0, longest),
                   text.size() > longest ? "..." : ""));
}

void read_value(const Json& json, bool& value, const Place& place) {
  if (!json.is_boolean()) place.expected("true or false", json);
  value = json.get<bool>();
}

void read_value(const Json& json, double& value, const Place& place) {
  if (!json.is_number()) place.expected("a number", json);
  value = json.get<double>();
  const Range& range = place.range;
  if (value < range.min || value > range.max || (range.open && (value == range.min || value == range.max))) {
    const bool only_a_floor = !range.open && value < range.min && range.max == Range::largest;
    place.fail(fmt::format("{} is past the limit: it must be {}", value,
                           only_a_floor ? fmt::format("at least {}", range.min) : describe(range)));
  }
}

void read_value(const Json& json, int& value, const Place& place) {
  double number = 0;
  if (json.is_number()) read_value(json, number, place);
  if (!json.is_number() || number != std::floor(number)) place.expected("a whole number", json);
  value = static_cast<int>(number);
}

void read_value(const Json& json, std::string& value, const Place& place) {
  if (json.is_string()) {
    value = json.get<std::string>();
  } else if (place.origin.command_line && json.is_primitive()) {
    value = json_text(json);  // -D grid.title=2024
  } else {
    place.expected("a string", json);
  }
}

void read_value(const Json& json, FilePath& value, const Place& place) {
  if (!json.is_string() || json.get_ref<const std::string&>().empty()) place.expected("a file's path", json);
  value.path = fs::path(place.origin.folder) / json.get<std::string>();
}

void read_value(const Json& json, PathTemplate& value, const Place& place) {
  read_value(json, value.text, place);
  value = in_folder(value, place.origin.folder);
}

PathTemplate in_folder(const PathTemplate& path, const std::string& folder) {
  if (path.text == "-") return path;
  return {fs::path(replaced(replaced(folder, "{", "{{"), "}", "}}")) / path.text};
}

void read_value(const Json& json, Color& value, const Place& place) {
  value = {};
  if (json.is_number()) {
    read_value(json, value.value.r, place);
    value = grey(value.value.r);
  } else if (json.is_array() && json.size() == 3) {
    read_value(json, value.value, place);
  } else {
    std::string text = json.is_string() ? lower_case(json.get<std::string>()) : "";
    if (text == "white" || text == "black") text = text == "white" ? "#ffffff" : "#000000";
    if (text.size() != 7 || text[0] != '#' ||
        text.find_first_not_of("0123456789abcdef", 1) != std::string::npos) {
      place.expected("a colour: a number, [r, g, b], \"#rrggbb\", white or black", json);
    }
    for (int i = 0; i < 3; ++i) value.value[i] = std::stoi(text.substr(1 + 2 * i, 2), nullptr, 16) / 255.0;
    value.hex = true;
  }
}

void read_value(const Json& json, glm::dmat4& value, const Place& place) {
  if (!json.is_array() || json.size() != 4) place.expected("four rows of four numbers", json);
  for (int row = 0; row < 4; ++row) read_value(json[row], value[row], place.at(std::to_string(row)));
  value = glm::transpose(value);
}

void read_value(const Json& json, LightingModel& value, const Place& place) {
  read_word_or_path(json, value, place);
  const auto* file = std::get_if<FilePath>(&value);
  if (file != nullptr && extension_of(file->path) != ".glsl")
    place.expected("a built-in model or a .glsl file", json);
}

void read_value(const Json& json, EnvironmentImage& value, const Place& place) {
  // An image's name need not have an extension, since its bytes tell its format.
  const bool is_word =
      json.is_string() && std::ranges::count(word_list<BuiltInEnvironment>(), json.get<std::string>()) > 0;
  is_word ? read_value(json, value.emplace<BuiltInEnvironment>(), place)
          : read_value(json, value.emplace<FilePath>(), place);
}

void read_value(const Json& json, SceneSource& value, const Place& place) {
  FilePath file;
  read_value(json, file, place);
  value = scene_named(json.get<std::string>(), file.path);
}

void read_value(const Json& json, NameOrIndex& value, const Place& place) {
  json.is_number_integer() ? read_value(json, value.emplace<int>(), place)
                           : read_value(json, value.emplace<std::string>(), place);
}

void read_value(const Json& json, UpDirection& value, const Place& place) {
  json.is_string() ? read_value(json, value.emplace<Automatic>(), place)
                   : read_value(json, value.emplace<glm::dvec3>(), place);
}

void read_value(const Json& json, MeshSource& value, const Place& place) {
  read_word_or_path(json, value, place);
}

void read_value(const Json& json, Background& value, const Place& place) {
  if (!json.is_string() || json.get_ref<const std::string&>().starts_with('#') || json == "white" ||
      json == "black") {
    return read_value(json, value.emplace<Color>(), place);
  }
  std::vector<std::string> choices = word_list<Backdrop>();
  choices.insert(choices.end(), {"white", "black", "#rrggbb"});  // only for the message
  value = static_cast<Backdrop>(read_word(json, choices, place));
}

void read_value(const Json& json, RawValue& value, const Place& /*place*/) {
  value = std::make_shared<Json>(json);
}

void read_value(const Json& json, Settings& value, const Place& place) {
  if (!json.is_object()) place.expected("an object of keys and values", json);
  value = {{}, place.origin};
  for (const auto& entry : json.items())
    value.pairs.emplace_back(entry.key(), std::make_shared<Json>(entry.value()));
}

std::size_t read_word(const Json& json, const std::vector<std::string>& words, const Place& place) {
  if (!json.is_string()) place.expected("one of " + joined(words, ", "), json);
  const auto& word = json.get_ref<const std::string&>();
  const auto found = std::ranges::find(words, word);
  if (found == words.end())
    place.fail(fmt::format("unknown value {}; {}", excerpt(word), suggestion(word, words)));
  return static_cast<std::size_t>(found - words.begin());
}

}  // namespace headlight
