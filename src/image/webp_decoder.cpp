#include "image/webp_decoder.hpp"

#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace headlight {
namespace {

const std::uint8_t* data_of(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

WebPBitstreamFeatures features_of(std::string_view bytes, const std::string& name) {
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(data_of(bytes), bytes.size(), &features) != VP8_STATUS_OK)
    throw bad_input("{}: the image is corrupt (its header cannot be read)", name);
  return features;
}

}  // namespace

glm::ivec2 webp_size(std::string_view bytes, const std::string& name) {
  const WebPBitstreamFeatures features = features_of(bytes, name);
  return {features.width, features.height};
}

ImageFile decode_webp_frames(std::string_view bytes, const std::string& name) {
  if (features_of(bytes, name).has_animation == 0) return {decode_webp(bytes, name), {}};
  const WebPData data{data_of(bytes), bytes.size()};
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info{};
  if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &info) == 0)
    throw bad_input("{}: the image is corrupt (its frames cannot be found)", name);
  if (std::int64_t{info.canvas_width} * info.canvas_height * info.frame_count > limits::image_pixels)
    throw bad_input("{}: its frames are past the limit of 2^28 pixels an image", name);
  ImageFile file{Image(glm::ivec2(info.canvas_width, info.canvas_height * info.frame_count), 4), {}};
  for (int top = 0, start = 0; top < file.image.size().y; top += static_cast<int>(info.canvas_height)) {
    std::uint8_t* pixels = nullptr;
    int end = 0;
    if (WebPAnimDecoderGetNext(decoder.get(), &pixels, &end) == 0)
      throw bad_input("{}: the image is corrupt (a frame cannot be decoded)", name);
    std::copy_n(pixels, file.image.row_bytes() * info.canvas_height, file.image.at(0, top));
    file.durations.push_back(end - std::exchange(start, end));
  }
  return file;
}

Image decode_webp(std::string_view bytes, const std::string& name) {
  if (features_of(bytes, name).has_animation != 0)
    throw bad_input("{}: an animated WebP cannot be a texture", name);
  Image image(webp_size(bytes, name), 4);
  if (WebPDecodeRGBAInto(data_of(bytes), bytes.size(), image.at(0, 0), image.bytes().size(),
                         static_cast<int>(image.row_bytes())) == nullptr)
    throw bad_input("{}: the image is corrupt (its data cannot be decoded)", name);
  return image;
}

}  // namespace headlight
