// JPEG files, through libjpeg-turbo. stb's decoder writes out of bounds on some damaged ones.
#pragma once

#include <string>

#include "image/image.hpp"

namespace headlight {

inline bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

/// From the header alone. In both, messages start with `name`.
glm::ivec2 jpeg_size(std::string_view bytes, const std::string& name);

/// As RGB or RGBA.
Image decode_jpeg(std::string_view bytes, const std::string& name, int channels);

}  // namespace headlight
