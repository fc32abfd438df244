#include "image/decode.hpp"

#include <climits>
#include <span>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/limits.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_NO_PSD
#define STBI_NO_PIC
#include <stb_image.h>

namespace headlight {
namespace {

/// An image file whose header has been read.
struct Encoded {
  const stbi_uc* data;
  int length;
  std::string name;
  glm::ivec2 size{0};
  int channels = 0;

  Encoded(std::string_view bytes, std::string file)
      : data(reinterpret_cast<const stbi_uc*>(bytes.data())),
        length(static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX))),
        name(std::move(file)) {
    if (stbi_info_from_memory(data, length, &size.x, &size.y, &channels) == 0 || size.x < 1 || size.y < 1) {
      // stb refuses a very large PNG before it tells its size.
      const bool huge = bytes.size() > 24 && bytes.starts_with("\x89PNG") &&
                        (data[17] | data[18] >> 6 | data[21] | data[22] >> 6) != 0;
      throw bad_input("{}: {}", name,
                      huge ? "past the limit of 16,384 pixels a texture side"
                           : "not a PNG, JPEG, HDR, TGA, BMP or GIF image that can be read");
    }
    // stb makes up the rest of a JPEG whose last scan never ends.
    if (bytes.starts_with("\xFF\xD8") &&
        bytes.find("\xFF\xD9", bytes.rfind("\xFF\xDA")) == std::string_view::npos)
      fail("it ends early");
  }

  [[noreturn]] void fail(std::string_view reason) const {
    throw bad_input("{}: the image is corrupt ({})", name, reason);
  }

  [[nodiscard]] Image::Bytes checked(void* pixels) const {
    if (pixels == nullptr) fail(stbi_failure_reason() != nullptr ? stbi_failure_reason() : "unknown");
    return Image::Bytes(static_cast<std::uint8_t*>(pixels));
  }

  [[nodiscard]] Image to_image(int wanted) {
    Image::Bytes pixels = checked(stbi_load_from_memory(data, length, &size.x, &size.y, &channels, wanted));
    return {size, wanted, std::move(pixels)};
  }
};

void classify(Texture& texture) {
  glm::vec<3, std::uint64_t> sum(0);
  const std::span<const std::uint8_t> bytes = texture.image.bytes();
  for (std::size_t i = 0; i < bytes.size(); i += 4) {
    sum += glm::vec<3, std::uint64_t>(bytes[i], bytes[i + 1], bytes[i + 2]);
    texture.translucent |= bytes[i + 3] != 255;
  }
  const glm::dvec3 mean = glm::dvec3(sum) * 4.0 / static_cast<double>(bytes.size());
  texture.holds_normals = mean.b > std::max(mean.r, mean.g) + 40;
}

}  // namespace

ImageFile read_image(const std::string& path) {
  const std::string bytes = read_regular_file(path);
  Encoded encoded(bytes, path);
  if (std::int64_t{encoded.size.x} * encoded.size.y > limits::image_pixels) {
    throw bad_input("{}: past the limit of 2^28 pixels an image", path);
  }
  // Only a PNG's own header proves that there is no alpha: a tRNS chunk can add it.
  const bool opaque =
      encoded.channels % 2 == 1 &&
      bytes.substr(0, bytes.find("IDAT")).find("tRNS") == std::string_view::npos;
  if (!bytes.starts_with("GIF")) return {encoded.to_image(opaque ? 3 : 4), {}};
  glm::ivec2 size(0);
  int frames = 0;
  int* durations = nullptr;
  Image::Bytes pixels = encoded.checked(stbi_load_gif_from_memory(encoded.data, encoded.length, &durations,
                                                                  &size.x, &size.y, &frames, nullptr, 4));
  const std::unique_ptr<int, Image::Free> owner(durations);
  return {Image({size.x, size.y * frames}, 4, std::move(pixels)), {durations, durations + frames}};
}

Texture decode_texture(std::string_view bytes, const std::string& name) {
  Encoded encoded(bytes, name);
  Texture texture;
  texture.size = encoded.size;
  if (std::max(texture.size.x, texture.size.y) > limits::texture_side) {
    throw bad_input("{}: {} x {} is past the limit of 16,384 pixels a texture side", name, texture.size.x,
                    texture.size.y);
  }
  if (stbi_is_hdr_from_memory(encoded.data, encoded.length) != 0) {
    const Image::Bytes values = encoded.checked(
        stbi_loadf_from_memory(encoded.data, encoded.length, &texture.size.x, &texture.size.y, nullptr, 3));
    const auto* first = reinterpret_cast<const glm::vec3*>(values.get());
    texture.radiance.assign(first, first + std::ptrdiff_t{texture.size.x} * texture.size.y);
  } else {
    texture.image = encoded.to_image(4);
    classify(texture);
  }
  return texture;
}

}  // namespace headlight
