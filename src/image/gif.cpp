#include "image/gif.hpp"

#include <gif_lib.h>

#include <array>

#include "base/error.hpp"
#include "image/palette.hpp"

namespace headlight {
namespace {

constexpr std::size_t screen_descriptor_bytes = 13;

/// What giflib writes for a file of this size with no global palette, less the trailer.
template <class Write>
std::string written_by_giflib(glm::ivec2 size, const Write& write) {
  std::string bytes;
  const auto append = [](GifFileType* file, const GifByteType* data, int length) {
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(data), length);
    return length;
  };
  int error = 0;
  GifFileType* file = EGifOpen(&bytes, append, &error);
  if (file == nullptr) throw std::bad_alloc();
  EGifSetGifVersion(file, true);
  const bool written = EGifPutScreenDesc(file, size.x, size.y, 8, 0, nullptr) == GIF_OK && write(file);
  if (EGifCloseFile(file, &error) != GIF_OK || !written) throw system_failure("cannot encode a GIF");
  bytes.pop_back();
  return bytes;
}

}  // namespace

std::string gif_header(glm::ivec2 size, std::string_view comment) {
  return written_by_giflib(size, [&](GifFileType* file) {
    constexpr std::array<GifByteType, 3> loop_forever{1, 0, 0};
    return EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
           EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") == GIF_OK &&
           EGifPutExtensionBlock(file, 3, loop_forever.data()) == GIF_OK &&
           EGifPutExtensionTrailer(file) == GIF_OK &&
           EGifPutComment(file, std::string(comment).c_str()) == GIF_OK;
  });
}

std::string gif_frame(const Image& image, int centiseconds) {
  Paletted paletted = reduce_to_palette(image);
  std::array<GifColorType, 256> colors{};
  for (std::size_t i = 0; i < paletted.colors.size(); ++i)
    colors[i] = {paletted.colors[i].r, paletted.colors[i].g, paletted.colors[i].b};
  const ColorMapObject palette{256, 8, false, colors.data()};
  const GraphicsControlBlock control{DISPOSE_BACKGROUND, false, centiseconds,
                                     image.channels() == 4 ? clear_index : NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> control_bytes{};
  EGifGCBToExtension(&control, control_bytes.data());
  const glm::ivec2 size = image.size();
  const auto write = [&](GifFileType* file) {
    return EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, 4, control_bytes.data()) == GIF_OK &&
           EGifPutImageDesc(file, 0, 0, size.x, size.y, false, &palette) == GIF_OK &&
           EGifPutLine(file, paletted.indices.data(), size.x * size.y) == GIF_OK;
  };
  return written_by_giflib(size, write).substr(screen_descriptor_bytes);
}

}  // namespace headlight
