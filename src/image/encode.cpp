#include "image/encode.hpp"

#include <turbojpeg.h>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "image/gif.hpp"
#include "image/npy.hpp"
#include "image/webp.hpp"
#include "image/webp_decoder.hpp"

namespace headlight {
namespace {

constexpr std::string_view stamp_prefix = "headlight stamp ";

std::string encode_jpeg(const Image& image, const std::string& comment) {
  if (image.channels() == 4) return encode_jpeg(on_white(image), comment);
  constexpr int quality = 92;
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  const int failed = tjCompress2(encoder.get(), image.at(0, 0), image.size().x, 0, image.size().y, TJPF_RGB,
                                 &data, &size, TJSAMP_444, quality, 0);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(data, tjFree);
  if (failed != 0) throw system_failure("cannot encode a JPEG: {}", tjGetErrorStr2(encoder.get()));
  constexpr std::size_t after_jfif_header = 20;
  std::string bytes(reinterpret_cast<const char*>(data), size);
  return bytes.insert(after_jfif_header,
                      std::string("\xFF\xFE") + '\0' + static_cast<char>(comment.size() + 2) + comment);
}

}  // namespace

std::optional<ImageFormat> image_format_of(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".png" || path == "-") return ImageFormat::png;
  if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::jpeg;
  if (extension == ".gif") return ImageFormat::gif;
  if (extension == ".webp") return ImageFormat::webp;
  if (extension == ".npy") return ImageFormat::npy;
  return std::nullopt;
}

void require_encodable(const std::string& path, glm::ivec2 size) {
  constexpr int longest_jpeg_side = 65'500;  // libjpeg's JPEG_MAX_DIMENSION
  if (std::max(size.x, size.y) > longest_jpeg_side && image_format_of(path) == ImageFormat::jpeg)
    throw bad_input("{}: {} x {} is past the limit of 65,500 pixels a side for a JPEG; write a .png", path,
                    size.x, size.y);
  if (std::max(size.x, size.y) > longest_webp_side && image_format_of(path) == ImageFormat::webp)
    throw bad_input("{}: {} x {} is past the limit of 16,383 pixels a side for a WebP; write a .png", path,
                    size.x, size.y);
}

std::string stamp_comment(std::string_view stamp) { return fmt::format("{}{};", stamp_prefix, stamp); }

std::string encode_image(const Image& image, ImageFormat format, std::string_view stamp) {
  if (format == ImageFormat::png) return encode_png(image, stamp_comment(stamp));
  if (format == ImageFormat::jpeg) return encode_jpeg(image, stamp_comment(stamp));
  if (format == ImageFormat::webp) return encode_webp(image, stamp_comment(stamp));
  if (format == ImageFormat::npy)
    return encode_npy(image) + stamp_comment(stamp);  // NumPy reads no further than the values
  return gif_header(image.size(), stamp_comment(stamp)) + gif_frame(image, 0) + gif_trailer;
}

std::optional<std::string> read_stamp(const std::string& path) {
  if (!identify_file(path)) return std::nullopt;
  std::optional<std::string> stamp;
  use_regular_file(path, [&](std::string_view bytes) {
    constexpr std::size_t reach = 128;
    const bool at_end = is_webp(bytes) || is_npy(bytes);
    const std::string_view searched =
        bytes.substr(at_end ? bytes.size() - std::min(reach, bytes.size()) : 0, reach);
    const std::size_t start = searched.find(stamp_prefix);
    if (start == std::string_view::npos) return;
    const bool whole = (at_end && searched.find(';', start) != std::string_view::npos) ||
                       bytes.ends_with("IEND\xAE\x42\x60\x82") || bytes.ends_with("\xFF\xD9") ||
                       bytes.ends_with(std::string{'\0', gif_trailer});
    const std::string_view rest = searched.substr(start + stamp_prefix.size());
    stamp = whole ? rest.substr(0, rest.find(';')) : "";
  });
  return stamp;
}

}  // namespace headlight
