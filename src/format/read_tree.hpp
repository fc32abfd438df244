// The walk that reads JSON into any type of the field table. For .cpp files only.
#pragma once

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "format/read_value.hpp"

namespace headlight {

/// Reads over what `value` already holds: objects merge and lists are replaced, as in RFC 7396.
template <class T>
void read_tree(const Json& json, T& value, const Place& place);

/// Calls `visit` with the row of T that has this key, or fails with the nearest key.
template <Tabled T, class Visit>
void with_field(std::string_view key, const Place& owner, const Visit& visit) {
  if (!has_key<T>(key)) owner.at(key).fail("unknown key; " + suggestion(key, keys_of<T>()));
  for_each_field<T>([&](const auto& row) {
    if (row.key == key) visit(row, owner.at(key, row.range));
  });
}

template <Tabled T>
void read_member(const Json& json, T& owner, std::string_view key, const Place& owner_place) {
  with_field<T>(key, owner_place, [&](const auto& row, const Place& place) {
    if (json.is_null() && place.null_resets) {
      static const T defaults{};
      owner.*row.member = defaults.*row.member;
    } else {
      read_tree(json, owner.*row.member, place);
    }
  });
}

template <class T>
void read_named(const Json& json, std::map<std::string, T>& items, const Place& place) {
  if (!json.is_object())
    place.expected(
        std::is_same_v<T, Material> ? "an object of materials by name" : "an object of values by name", json);
  for (const auto& entry : json.items()) {
    if (entry.value().is_null() && place.null_resets) {
      items.erase(entry.key());
    } else {
      read_tree(entry.value(), items[entry.key()], place.at(entry.key()));
    }
  }
}

template <class T>
void read_items(const Json& json, std::vector<T>& items, const Place& place) {
  if (!json.is_array())
    place.expected(place.origin.command_line ? R"(a list in JSON, quoted as in '["a", "b"]')" : "a list",
                   json);
  items.assign(json.size(), T{});
  for (std::size_t i = 0; i < items.size(); ++i) read_tree(json[i], items[i], place.at(std::to_string(i)));
}

template <class T>
void read_tree(const Json& json, T& value, const Place& place) {
  if constexpr (Tabled<T>) {
    if (!json.is_object()) place.expected("an object", json);
    for (const auto& entry : json.items()) read_member(entry.value(), value, entry.key(), place);
    if constexpr (std::is_same_v<T, Sweep>) value.origin = place.origin;
  } else if constexpr (is_a<T, std::optional>) {
    if (!value) value = typename T::value_type{};
    read_tree(json, *value, place);
  } else if constexpr (is_a<T, Given>) {
    read_tree(json, value.value, place);
    value.given = true;
  } else if constexpr (is_a<T, Splat>) {
    if (!json.is_number()) return read_value(json, value.value, place);
    read_value(json, value.value.x, place);
    value.value = decltype(value.value)(value.value.x);
  } else if constexpr (is_a<T, OneOrMany>) {
    if (json.is_array()) return read_items(json, value.items, place);
    value.items.resize(1);
    read_tree(json, value.items[0], place);
  } else if constexpr (is_a<T, std::vector>) {
    read_items(json, value, place);
  } else if constexpr (is_a<T, std::map>) {
    read_named(json, value, place);
  } else if constexpr (std::is_same_v<T, MaterialUse>) {
    if (json.is_object()) return read_tree(json, value.template emplace<Material>(), place);
    if (!json.is_string()) place.expected("a material or its name", json);
    value = json.get<std::string>();
  } else {
    read_value(json, value, place);
  }
}

// This is slow to compile, so it is compiled only in set_by_key.cpp, which needs nearly all of it anyway.
extern template void read_tree(const Json& json, Document& value, const Place& place);

}  // namespace headlight
