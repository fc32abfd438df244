// Values to bytes and back, for passing them between two processes of this same program.
#pragma once

#include <string>
#include <tuple>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace headlight {

/// Takes plain values, strings, vectors, and structs whose members() ties their members together.
template <class T>
void pack(T& value, std::string& bytes) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes += bytes_of(value);
  } else if constexpr (requires { value.members(); }) {
    std::apply([&](auto&... members) { (pack(members, bytes), ...); }, value.members());
  } else {
    bytes += bytes_of(value.size());
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(value[0]));
    } else {
      for (auto& item : value) pack(item, bytes);
    }
  }
}

/// Consumes the start of `bytes`. They may come from a process that has gone wrong, so every size is checked.
template <class T>
void unpack(std::string_view& bytes, T& value) {
  const auto take = [&](std::size_t count, std::size_t size) {
    if (count > bytes.size() / size) throw bad_input("its decoder gave a broken answer");
    const std::string_view taken = bytes.substr(0, count * size);
    bytes.remove_prefix(taken.size());
    return taken;
  };
  if constexpr (std::is_trivially_copyable_v<T>) {
    take(1, sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
  } else if constexpr (requires { value.members(); }) {
    std::apply([&](auto&... members) { (unpack(bytes, members), ...); }, value.members());
  } else {
    std::size_t count = 0;
    unpack(bytes, count);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      const std::string_view items = take(count, sizeof(value[0]));
      value.resize(count);
      items.copy(reinterpret_cast<char*>(value.data()), items.size());
    } else {
      while (value.size() < count) unpack(bytes, value.emplace_back());
    }
  }
}

}  // namespace headlight
