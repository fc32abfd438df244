// Pictures, and two-dimensional arrays of four-byte values, for NumPy: the NPY format, version 1.0, of
// numpy.lib.format.
#pragma once

#include <glm/glm.hpp>
#include <span>
#include <string>

#include "image/image.hpp"

namespace headlight {

constexpr std::string_view npy_float = "<f4";
constexpr std::string_view npy_unsigned = "<u4";

/// Writes an array of height x width values. `type` is npy_float or npy_unsigned.
std::string encode_npy(std::span<const std::byte> values, glm::ivec2 size, std::string_view type);

/// Writes a picture as an array of height x width x channels bytes.
std::string encode_npy(const Image& image);

bool is_npy(std::string_view bytes);

/// Whether the file is an array of bytes, as encode_npy() writes for a picture.
bool is_npy_picture(std::string_view bytes);

/// Messages start with `name`.
Image decode_npy_picture(std::string_view bytes, const std::string& name);

struct NpyArray {
  std::string type;
  glm::ivec2 size{0};
  std::string_view values;  // a part of the file's bytes

  /// The value of the nth pixel, of either type.
  [[nodiscard]] double operator[](std::size_t pixel) const;
};

/// Refuses any other kind of array, and one that is cut short. Messages start with `name`.
NpyArray decode_npy(std::string_view bytes, const std::string& name);

/// Whether encode_npy() wrote the file whose first bytes are `start`.
bool has_own_npy_header(std::string_view start);

}  // namespace headlight
