// WebP files, through libwebp.
#pragma once

#include <string>

#include "image/image.hpp"

namespace headlight {

inline bool is_webp(std::string_view bytes) {
  return bytes.starts_with("RIFF") && bytes.substr(0, 12).ends_with("WEBP");
}

/// From the header alone. In both, messages start with `name`.
glm::ivec2 webp_size(std::string_view bytes, const std::string& name);

/// As RGBA.
Image decode_webp(std::string_view bytes, const std::string& name);

}  // namespace headlight
