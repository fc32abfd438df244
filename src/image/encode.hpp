// Pictures and arrays to the bytes of their files.
#pragma once

#include <optional>
#include <string>

#include "image/image.hpp"

namespace headlight {

enum class ImageFormat { png, jpeg, gif, webp, npy };

/// The format that the path's extension names, in upper or lower case. "-" is a PNG.
std::optional<ImageFormat> image_format_of(const std::string& path);

/// Refuses a size that the path's format cannot hold.
void require_encodable(const std::string& path, glm::ivec2 size);

/// `stamp` is stored as a comment near the start of the file, or at the end of a WebP or an array.
std::string encode_image(const Image& image, ImageFormat format, std::string_view stamp);
std::string encode_png(const Image& image, std::string_view comment);

/// The comment that holds a stamp.
std::string stamp_comment(std::string_view stamp);

/// The stamp of an image that headlight wrote: none for any other file, and empty if it has been cut short.
std::optional<std::string> read_stamp(const std::string& path);

}  // namespace headlight
