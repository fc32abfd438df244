#include "output/stamp.hpp"

#include <fmt/core.h>

#include <sstream>

#include "image/encode.hpp"

namespace headlight {

std::string Stamp::text() const {
  return fmt::format("{:016x} {:016x} {}", inputs, layers, static_cast<int>(warned));
}

std::optional<Stamp> stamp_of_image(const std::string& path) {
  std::istringstream text(read_stamp(path).value_or(""));
  Stamp stamp;
  int warned = 0;
  if (!(text >> std::hex >> stamp.inputs >> stamp.layers >> warned)) return std::nullopt;
  stamp.warned = static_cast<Warned>(warned);
  return stamp;
}

}  // namespace headlight
