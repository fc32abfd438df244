#include "image/webp.hpp"

#include <webp/encode.h>

#include "base/error.hpp"

namespace headlight {
namespace {

constexpr std::size_t riff_header_bytes = 12;
constexpr char has_alpha = 0x10;
constexpr char is_animated = 0x02;

std::string little_endian(std::size_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> 8 * i);
  return text;
}

std::string chunk(std::string_view name, std::string_view data) {
  return std::string(name).append(little_endian(data.size(), 4)).append(data).append(data.size() % 2, '\0');
}

std::string sides(glm::ivec2 size) { return little_endian(size.x - 1, 3) + little_endian(size.y - 1, 3); }

std::string file_header(glm::ivec2 size, char flags, std::size_t body_bytes) {
  const std::string start = "WEBP" + chunk("VP8X", little_endian(flags, 4) + sides(size));
  if (start.size() + body_bytes > 0xFFFF'FFF6U) throw bad_input("a WebP file is past the limit of 4 GiB");
  return "RIFF" + little_endian(start.size() + body_bytes, 4) + start;
}

std::string pixels_chunk(const Image& image) {
  WebPConfig config{};
  WebPPicture picture{};
  WebPMemoryWriter writer{};
  WebPConfigInit(&config);
  WebPConfigLosslessPreset(&config, 1);  // higher levels take several times as long, to save a few percent
  WebPPictureInit(&picture);
  WebPMemoryWriterInit(&writer);
  config.exact = picture.use_argb = 1;
  picture.width = image.size().x;
  picture.height = image.size().y;
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &writer;
  const auto import = image.channels() == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
  const bool done = import(&picture, image.at(0, 0), static_cast<int>(image.row_bytes())) != 0 &&
                    WebPEncode(&config, &picture) != 0;
  WebPPictureFree(&picture);
  const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> owner(&writer,
                                                                                  WebPMemoryWriterClear);
  if (!done)
    throw system_failure("cannot encode a WebP (libwebp's error {})", static_cast<int>(picture.error_code));
  return {reinterpret_cast<const char*>(writer.mem) + riff_header_bytes, writer.size - riff_header_bytes};
}

}  // namespace

std::string webp_comment(std::string_view comment) { return chunk("NOTE", comment); }

std::string encode_webp(const Image& image, std::string_view comment) {
  const std::string body = pixels_chunk(image) + webp_comment(comment);
  return file_header(image.size(), image.channels() == 4 ? has_alpha : 0, body.size()) + body;
}

std::string webp_animation_header(glm::ivec2 size, std::size_t body_bytes) {
  const std::string clear_and_endless = chunk("ANIM", std::string(6, '\0'));
  return file_header(size, has_alpha | is_animated, clear_and_endless.size() + body_bytes) +
         clear_and_endless;
}

std::string webp_frame(const Image& image, int milliseconds) {
  constexpr char replaces_the_canvas = 0x02;
  return chunk("ANMF", std::string(6, '\0') + sides(image.size()) + little_endian(milliseconds, 3) +
                           replaces_the_canvas + pixels_chunk(image));
}

}  // namespace headlight
