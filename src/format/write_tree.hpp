// The walk that turns any type of the field table into JSON. For .cpp files only.
#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/input_file.hpp"
#include "format/document.hpp"

namespace headlight {

template <class T>
bool is_set(const T& value) {
  if constexpr (is_a<T, std::optional> || is_a<T, Given>) return static_cast<bool>(value);
  if constexpr (std::is_same_v<T, std::string>) return !value.empty();
  return true;
}

/// Paths become absolute, so the result means the same wherever it is saved.
template <class T>
Json write_tree(const T& value) {
  Json json;
  if constexpr (Tabled<T>) {
    json = Json::object();
    for_each_field<T>([&](const auto& row) {
      if (is_set(value.*row.member)) json[std::string(row.key)] = write_tree(value.*row.member);
    });
  } else if constexpr (is_a<T, std::optional> || std::is_same_v<T, RawValue>) {
    if (value) json = write_tree(*value);
  } else if constexpr (is_a<T, Given> || is_a<T, Splat>) {
    json = write_tree(value.value);
  } else if constexpr (is_a<T, OneOrMany>) {
    json = value.items.size() == 1 ? write_tree(value.items[0]) : write_tree(value.items);
  } else if constexpr (is_a<T, std::vector>) {
    json = Json::array();
    for (const auto& item : value) json.push_back(write_tree(item));
  } else if constexpr (is_a<T, std::map>) {
    json = Json::object();
    for (const auto& [name, item] : value) json[name] = write_tree(item);
  } else if constexpr (std::is_same_v<T, Settings>) {
    json = Json::object();
    for (const auto& [key, item] : value.pairs) json[key] = *item;
  } else if constexpr (is_a<T, std::variant>) {
    json = std::visit([](const auto& held) { return write_tree(held); }, value);
  } else if constexpr (std::is_enum_v<T>) {
    json = word_for(value);
  } else if constexpr (std::is_base_of_v<FilePath, T>) {
    json = fs::absolute(value.path).string();
  } else if constexpr (std::is_same_v<T, PathTemplate>) {
    json = in_folder(value, fs::current_path()).text;
  } else if constexpr (std::is_same_v<T, Color>) {
    const glm::ivec3 bytes = glm::round(glm::min(value.value, 1.0) * 255.0);
    json = value.value == glm::dvec3(value.value.r) ? Json(value.value.r) : write_tree(value.value);
    if (value.hex) json = fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
  } else if constexpr (std::is_same_v<T, glm::dmat4>) {
    for (int row = 0; row < 4; ++row) json.push_back(write_tree(glm::transpose(value)[row]));
  } else if constexpr (requires { T::length(); }) {
    for (int i = 0; i < T::length(); ++i) json.push_back(value[i]);
  } else {
    json = value;
  }
  return json;
}

}  // namespace headlight
