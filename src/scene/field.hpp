// What a row of the field table is, and how to walk a table.
#pragma once

#include <array>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace headlight {

/// The numbers that a field accepts; for a vector or colour, each component. Nothing exceeds a float.
struct Range {
  static constexpr double largest = 1e30;
  double min = -largest;
  double max = largest;
  bool open = false;  // the ends themselves are excluded
};
constexpr Range non_negative{0};
constexpr Range positive{0, Range::largest, true};
constexpr Range fraction{0, 1};
constexpr Range list_index{0, 1e9};

template <class Owner, class T>
struct Field {
  std::string_view key;
  T Owner::* member;
  std::string_view meaning;
  Range range;
};

template <class Owner, class T>
constexpr Field<Owner, T> field(std::string_view key, T Owner::* member, std::string_view meaning,
                                Range range = {}) {
  return {key, member, meaning, range};
}

/// Specialised for each struct of the format, with its `name` and a tuple of `rows`.
template <class T>
struct Table;

template <class T>
concept Tabled = requires { Table<T>::rows; };

template <Tabled T, class Visit>
constexpr void for_each_field(const Visit& visit) {
  std::apply([&](const auto&... rows) { (visit(rows), ...); }, Table<T>::rows);
}

template <Tabled T>
std::vector<std::string> keys_of() {
  std::vector<std::string> keys;
  for_each_field<T>([&](const auto& row) { keys.emplace_back(row.key); });
  return keys;
}

template <Tabled T>
constexpr bool has_key(std::string_view key) {
  bool found = false;
  for_each_field<T>([&](const auto& row) { found = found || row.key == key; });
  return found;
}

/// Specialised for each enum of the format: its words, in the enumerators' order.
template <class Enum>
constexpr std::array<const char*, 0> words{};

template <class Enum>
std::string word_for(Enum value) {
  return words<Enum>.at(static_cast<std::size_t>(value));
}

template <class Enum>
std::vector<std::string> word_list() {
  return {words<Enum>.begin(), words<Enum>.end()};
}

/// Whether T is some Template<...>, for walks that treat a family of types alike.
template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Args>
inline constexpr bool is_a<Template<Args...>, Template> = true;

}  // namespace headlight
