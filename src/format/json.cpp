#include "format/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

/// A first pass over the text that finds what the library would let through.
class StrictnessCheck final : public nlohmann::json_sax<Json> {
 public:
  explicit StrictnessCheck(std::string file) : file_(std::move(file)) {}

  bool null() override { return item(); }
  bool boolean(bool /*value*/) override { return item(); }
  bool number_integer(number_integer_t /*value*/) override { return item(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return item(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return item(); }
  bool string(string_t& /*value*/) override { return item(); }
  bool binary(binary_t& /*value*/) override { return item(); }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    levels_.back().key = name;
    if (levels_.back().keys.insert(name).second) return true;
    std::vector<std::string> path;
    for (const Level& level : levels_)
      path.push_back(level.keys.empty() ? std::to_string(level.items - 1) : level.key);
    throw bad_input("{}: {}: the key is repeated; remove one", file_, joined(path, "."));
  }

  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view text = error.what();  // "[json.exception.parse_error.101] parse error at line ..."
    const bool early_end =
        text.contains("unexpected '}'; expected string") || text.contains("unexpected ']'; expected '['");
    throw bad_input("{}: {}{}", file_, text.substr(text.find("] ") + 2, 300),
                    early_end ? " (JSON allows no comma after the last item)" : "");
  }

 private:
  struct Level {
    std::unordered_set<std::string> keys;
    std::string key;
    std::size_t items = 0;
  };

  bool item() {
    if (!levels_.empty()) ++levels_.back().items;
    return true;
  }
  bool enter() {
    item();
    if (levels_.size() == limits::nesting) {
      throw bad_input("{}: the JSON is nested past the limit of {} deep", file_, limits::nesting);
    }
    levels_.emplace_back();
    return true;
  }
  bool leave() {
    levels_.pop_back();
    return true;
  }

  std::string file_;
  std::vector<Level> levels_;
};

}  // namespace

Json parse_json(std::string_view bytes, const std::string& file) {
  const std::string_view text = utf8_text(bytes, file);
  if (trimmed(text).empty()) throw bad_input("{}: the file is empty", file);
  StrictnessCheck check(file);
  Json::sax_parse(text, &check, Json::input_format_t::json, true, true);
  return Json::parse(text, nullptr, true, true);
}

RawValue parse_argument(std::string_view text) {
  if (Json::accept(text)) return std::make_shared<Json>(parse_json(text, "the command line"));
  if (const auto number = parse_number(text)) return raw_number(*number);  // ".5" and "+1" are not JSON
  return std::make_shared<Json>(std::string(text));
}

RawValue raw_number(double value) {
  const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
  return whole ? std::make_shared<Json>(static_cast<std::int64_t>(value)) : std::make_shared<Json>(value);
}

std::optional<double> as_number(const Json& value) {
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::string first_difference(std::string_view expected, const std::string& expected_file,
                             std::string_view actual, const std::string& actual_file) {
  const Json wanted = parse_json(expected, expected_file).flatten();
  const Json found = parse_json(actual, actual_file).flatten();
  for (const Json* keys : {&wanted, &found}) {
    for (const auto& entry : keys->items()) {
      const Json a = wanted.value(entry.key(), Json());
      const Json b = found.value(entry.key(), Json());
      const bool close =
          a.is_number() && b.is_number() &&
          std::abs(a.get<double>() - b.get<double>()) <= 1e-9 * std::abs(a.get<double>()) + 1e-14;
      if (a != b && !close)
        return fmt::format("{} is {}, but the reference's is {}", entry.key(), json_text(b), json_text(a));
    }
  }
  return "";
}

std::string json_text(const Json& value) {
  std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  // JSON may go to a terminal or a log too. These can stand only in strings, where an escape means the same.
  if (text.find_first_of("#\x7F\xC2") == std::string::npos) return text;
  text = replaced(replaced(replaced(text, "##[", R"(#\u0023[)"), "##vso[", R"(#\u0023vso[)"), "\x7F",
                  R"(\u007f)");
  for (unsigned control = 0x80; control < 0xA0; ++control)
    text =
        replaced(text, std::string{'\xC2', static_cast<char>(control)}, fmt::format(R"(\u{:04x})", control));
  return text;
}

}  // namespace headlight
