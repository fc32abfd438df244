// TIFF files, through libtiff in the helper process. Its many codecs cannot all be trusted with a damaged
// file.
#pragma once

#include "base/helper_process.hpp"
#include "image/image.hpp"

namespace headlight {

bool is_tiff(std::string_view bytes);

/// Reads only the header. Here and in decode_tiff(), messages start with `name`.
glm::ivec2 tiff_size(std::string_view bytes, const std::string& name);

/// The file's first image, as RGBA.
Image decode_tiff(std::string_view bytes, const std::string& name);

DecodeFunction load_tiff();
constexpr Decoder tiff_decoder{"libtiff", load_tiff};

}  // namespace headlight
