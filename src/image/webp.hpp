// Lossless WebP, in the container of RFC 9649. An animation is its header and then its frames, which can be
// encoded in any order. Either kind ends with a chunk that holds a comment.
#pragma once

#include <string>

#include "image/image.hpp"

namespace headlight {

constexpr int longest_webp_side = 16'383;

std::string encode_webp(const Image& image, std::string_view comment);

/// The start of an animation that loops for ever. `body_bytes` is the length of the rest of the file.
std::string webp_animation_header(glm::ivec2 size, std::size_t body_bytes);
std::string webp_frame(const Image& image, int milliseconds);
std::string webp_comment(std::string_view comment);

}  // namespace headlight
