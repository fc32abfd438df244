#include "image/decode.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "image/jpeg_decoder.hpp"
#include "image/npy.hpp"
#include "image/png_decoder.hpp"
#include "image/stb_decoder.hpp"
#include "image/tiff_decoder.hpp"
#include "image/webp_decoder.hpp"

namespace headlight {
namespace {

/// A format that has a decoder of its own. stb reads all the others.
struct ImageReader {
  bool (*matches)(std::string_view bytes);
  glm::ivec2 (*size)(std::string_view bytes, const std::string& name);
  Image (*decode)(std::string_view bytes, const std::string& name);  // as RGBA
};

constexpr std::array<ImageReader, 3> readers{
    {{is_jpeg, jpeg_size,
      [](std::string_view bytes, const std::string& name) { return decode_jpeg(bytes, name, 4); }},
     {is_webp, webp_size, decode_webp},
     {is_tiff, tiff_size, decode_tiff}}};

const ImageReader* reader_for(std::string_view bytes) {
  const auto* found =
      std::ranges::find_if(readers, [&](const ImageReader& each) { return each.matches(bytes); });
  return found != readers.end() ? found : nullptr;
}

glm::ivec2 image_size(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("\xABKTX") || bytes.starts_with("DDS "))
    throw bad_input("{}: a {} texture cannot be read; save it as a PNG, JPEG or WebP", name,
                    bytes[0] == 'D' ? "DDS" : "KTX2");
  const ImageReader* reader = reader_for(bytes);
  return reader != nullptr ? reader->size(bytes, name) : StbDecoder(bytes, name).size();
}

/// Many programs save a TGA with a fourth byte that they leave at 0. A TGA has no signature, but its second
/// byte is 0 or 1, as that of no other format is.
void settle_unused_alpha(std::string_view file, Image& image) {
  const std::span<std::uint8_t> bytes = image.bytes();
  bool unused = static_cast<std::uint8_t>(file[1]) <= 1;
  for (std::size_t i = 3; unused && i < bytes.size(); i += 4) unused = bytes[i] == 0;
  for (std::size_t i = 3; unused && i < bytes.size(); i += 4) bytes[i] = 255;
}

void classify(Texture& texture) {
  glm::dvec3 mean(0);
  std::uint32_t in_all = ~0U;
  for (int y = 0; y < texture.size.y; ++y) {
    const std::uint8_t* row = texture.image.at(0, y);
    glm::uvec3 sum(0);
    for (std::size_t i = 0; i < texture.image.row_bytes(); i += 4) {
      std::uint32_t texel = 0;
      std::memcpy(&texel, row + i, sizeof(texel));
      in_all &= texel;
      sum += glm::uvec3(texel & 255, texel >> 8 & 255, texel >> 16 & 255);
    }
    mean += glm::dvec3(sum) / (static_cast<double>(texture.size.x) * texture.size.y);
  }
  texture.translucent = in_all >> 24 != 255;
  texture.holds_normals = mean.b > std::max(mean.r, mean.g) + 40;
  texture.is_plain = texture.image.is_all(texture.image.pixel(0, 0));
}

}  // namespace

ImageFile read_image(const std::string& path) { return decode_image(read_regular_file(path), path); }

ImageFile decode_image(std::string_view bytes, const std::string& path) {
  if (is_npy_picture(bytes)) return {decode_npy_picture(bytes, path), {}};
  if (const glm::ivec2 size = image_size(bytes, path); std::int64_t{size.x} * size.y > limits::image_pixels)
    throw bad_input("{}: past the limit of 2^28 pixels an image", path);
  if (is_jpeg(bytes)) return {decode_jpeg(bytes, path, 3), {}};
  if (is_webp(bytes)) return decode_webp_frames(bytes, path);
  if (is_tiff(bytes)) return {decode_tiff(bytes, path), {}};
  const StbDecoder decoder(bytes, path);
  // Only a PNG's own header proves that there is no alpha: a tRNS chunk can add it.
  const bool opaque = decoder.channels() % 2 == 1 && !bytes.substr(0, bytes.find("IDAT")).contains("tRNS");
  ImageFile result;
  result.image =
      bytes.starts_with("GIF") ? decoder.animation(result.durations) : decoder.image(opaque ? 3 : 4);
  return result;
}

glm::ivec2 texture_size(std::string_view bytes, const std::string& name) {
  const glm::ivec2 size = image_size(bytes, name);
  if (std::max(size.x, size.y) > limits::texture_side)
    throw bad_input("{}: {} x {} is past the limit of 16,384 pixels a texture side", name, size.x, size.y);
  return size;
}

Texture decode_texture(std::string_view bytes, const std::string& name) {
  Texture texture;
  texture.size = texture_size(bytes, name);
  if (const ImageReader* reader = reader_for(bytes)) {
    texture.image = reader->decode(bytes, name);
  } else if (std::optional<Image> plain = decode_plain_png(bytes)) {
    texture.image = std::move(*plain);
  } else if (const StbDecoder decoder(bytes, name); decoder.is_hdr()) {
    texture.radiance = decoder.radiance();
  } else {
    texture.image = decoder.image(4);
    settle_unused_alpha(bytes, texture.image);
  }
  if (texture.radiance.empty()) classify(texture);
  return texture;
}

}  // namespace headlight
