// A 64-bit hash that is the same on every machine, for stamps and plans.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace headlight {

/// The bytes that `value` has in memory. It must have no padding, since those bytes are undefined.
template <class T>
std::string_view bytes_of(const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(&value), sizeof(T)};  // NOLINT(bugprone-sizeof-expression)
}

class Hash {
 public:
  Hash& add(std::string_view bytes);

  template <class T>
  Hash& add_value(const T& value) {
    return add(bytes_of(value));
  }

  template <class T>
  Hash& add_items(const std::vector<T>& items) {
    return add({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }
  [[nodiscard]] std::string hex() const;

 private:
  std::uint64_t value_ = 0;
};

inline std::uint64_t digest_of(std::string_view bytes) { return Hash().add(bytes).value(); }

}  // namespace headlight
