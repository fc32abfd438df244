#include "mesh/readers/gltf/json_view.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace headlight {

void JsonView::require(bool holds, std::string_view what) const {
  if (!holds) throw bad_input("{}: not valid glTF: \"{}\" must be {}", *file_, key_, what);
}

JsonView JsonView::operator[](std::string_view key) const {
  if (value_ == nullptr) return {nullptr, file_, key};
  const auto found = value_->find(key);
  if (found == value_->end() || found->is_null()) return {nullptr, file_, key};
  return {&*found, file_, found.key()};
}

std::size_t JsonView::size() const {
  require(value_ == nullptr || value_->is_array(), "a list");
  return value_ != nullptr ? value_->size() : 0;
}

std::vector<JsonView> JsonView::items() const {
  std::vector<JsonView> items(size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = {&(*value_)[i], file_, key_};
  return items;
}

std::vector<std::pair<std::string, JsonView>> JsonView::members() const {
  std::vector<std::pair<std::string, JsonView>> members;
  if (value_ == nullptr) return members;
  require(value_->is_object(), "an object");
  for (auto each = value_->begin(); each != value_->end(); ++each)
    members.emplace_back(each.key(), JsonView(&*each, file_, each.key()));
  return members;
}

JsonView JsonView::at(const JsonView& index, std::string_view kind) const {
  const std::size_t position = index.index_among(size(), kind);
  return {&(*value_)[position], file_, key_};
}

std::uint32_t JsonView::index_among(std::size_t count, std::string_view kind) const {
  require(value_ != nullptr, "given");
  if (whole() >= count) throw bad_input("{}: {} {} does not exist", *file_, kind, whole());
  return static_cast<std::uint32_t>(whole());
}

bool JsonView::flag(bool fallback) const {
  require(value_ == nullptr || value_->is_boolean(), "true or false");
  return value_ != nullptr ? value_->get<bool>() : fallback;
}

double JsonView::number(double fallback) const {
  require(value_ == nullptr || value_->is_number(), "a number");
  return value_ != nullptr ? value_->get<double>() : fallback;
}

std::size_t JsonView::whole(std::size_t fallback) const {
  const double value = number(static_cast<double>(fallback));
  require(value >= 0 && value < 1e15 && value == std::floor(value), "a whole number from 0");
  return static_cast<std::size_t>(value);
}

std::string_view JsonView::text(std::string_view fallback) const {
  require(value_ == nullptr || value_->is_string(), "a string");
  return value_ != nullptr ? value_->get_ref<const std::string&>() : fallback;
}

std::vector<double> JsonView::numbers() const {
  std::vector<double> numbers;
  for (const JsonView& item : items()) numbers.push_back(item.number(0));
  return numbers;
}

glm::dvec4 JsonView::vector(glm::dvec4 fallback) const {
  const std::vector<double> given = numbers();
  std::copy_n(given.begin(), std::min<std::size_t>(given.size(), 4), &fallback[0]);
  return fallback;
}

std::shared_ptr<const nlohmann::json> parse_gltf_json(std::string_view text, const std::string& file) {
  // The depth is counted here first, since the library's hook for that takes time in the square of a list's
  // length.
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == ']' || c == '}')) --depth;
    if (!quoted && (c == '[' || c == '{') && ++depth > limits::nesting)
      throw bad_input("{}: the JSON is nested past the limit of {} deep", file, limits::nesting);
  }
  try {
    return std::make_shared<nlohmann::json>(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& problem) {
    const std::string_view reason = problem.what();
    throw bad_input("{}: not valid glTF: {}", file, reason.substr(reason.find("] ") + 2, 300));
  }
}

}  // namespace headlight
