#include "base/hash.hpp"

#define XXH_INLINE_ALL
#include <fmt/core.h>
#include <xxhash.h>

namespace headlight {

Hash& Hash::add(std::string_view bytes) {
  value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
  return *this;
}

std::string Hash::hex() const { return fmt::format("{:016x}", value_); }

}  // namespace headlight
