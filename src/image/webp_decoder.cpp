#include "image/webp_decoder.hpp"

#include <webp/decode.h>

#include "base/error.hpp"

namespace headlight {
namespace {

const std::uint8_t* data_of(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

}  // namespace

glm::ivec2 webp_size(std::string_view bytes, const std::string& name) {
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(data_of(bytes), bytes.size(), &features) != VP8_STATUS_OK)
    throw bad_input("{}: the image is corrupt (its header cannot be read)", name);
  if (features.has_animation != 0) throw bad_input("{}: an animated WebP cannot be read", name);
  return {features.width, features.height};
}

Image decode_webp(std::string_view bytes, const std::string& name) {
  Image image(webp_size(bytes, name), 4);
  if (WebPDecodeRGBAInto(data_of(bytes), bytes.size(), image.at(0, 0), image.bytes().size(),
                         static_cast<int>(image.row_bytes())) == nullptr)
    throw bad_input("{}: the image is corrupt (its data cannot be decoded)", name);
  return image;
}

}  // namespace headlight
