// WebP files, through libwebp.
#pragma once

#include <string>

#include "image/decode.hpp"

namespace headlight {

inline bool is_webp(std::string_view bytes) {
  return bytes.starts_with("RIFF") && bytes.substr(0, 12).ends_with("WEBP");
}

/// Reads only the header. Here and below, messages start with `name`.
glm::ivec2 webp_size(std::string_view bytes, const std::string& name);

/// Decodes a still image as RGBA. An animation is refused.
Image decode_webp(std::string_view bytes, const std::string& name);

/// A still image, or all the frames of an animation.
ImageFile decode_webp_frames(std::string_view bytes, const std::string& name);

}  // namespace headlight
