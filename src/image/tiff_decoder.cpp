#include "image/tiff_decoder.hpp"

#include <dlfcn.h>
#include <tiffio.h>

#include <algorithm>
#include <array>

namespace headlight {
namespace {

/// One of these is appended to the file's bytes, to tell the helper what to return.
constexpr char size_alone = 's';
constexpr char with_pixels = 'p';

struct TiffAnswer {
  glm::ivec2 size{0};
  std::vector<Rgba> pixels;  // with premultiplied alpha
  auto members() { return std::tie(size, pixels); }
};

// The library is loaded by the helper alone. Linking it would add its start-up to every run.
void* library = nullptr;

#define TIFF_FUNCTION(name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

struct Stream {
  std::string_view bytes;
  toff_t offset = 0;

  static tmsize_t read(thandle_t handle, void* to, tmsize_t size) {
    Stream& self = *static_cast<Stream*>(handle);
    const std::size_t count =
        self.bytes.copy(static_cast<char*>(to), size, std::min(self.offset, self.bytes.size()));
    self.offset += count;
    return static_cast<tmsize_t>(count);
  }
  static toff_t seek(thandle_t handle, toff_t offset, int from) {
    Stream& self = *static_cast<Stream*>(handle);
    return self.offset = offset + (from == SEEK_CUR ? self.offset : from == SEEK_END ? self.bytes.size() : 0);
  }
  static toff_t size(thandle_t handle) { return static_cast<Stream*>(handle)->bytes.size(); }
};

// The worker ends after this, so nothing need be closed.
std::string decode_with_libtiff(std::string_view input) {
  Stream stream{input.substr(0, input.size() - 1)};
  TIFF* tiff = TIFF_FUNCTION(TIFFClientOpen)(
      "", "rm", &stream, Stream::read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, Stream::seek,
      [](thandle_t) { return 0; }, Stream::size, nullptr, nullptr);
  if (tiff == nullptr) throw bad_input("the image is corrupt (its header cannot be read)");
  std::array<char, 1024> reason{};
  TIFFRGBAImage image{};
  if (TIFF_FUNCTION(TIFFRGBAImageBegin)(&image, tiff, 1, reason.data()) == 0)
    throw bad_input("this kind of TIFF cannot be read ({}); save it as a PNG", reason.data());
  TiffAnswer answer{glm::min(glm::uvec2(image.width, image.height), 1U << 30), {}};
  if (input.back() == with_pixels) {
    answer.pixels.resize(std::size_t{image.width} * image.height);
    image.req_orientation = ORIENTATION_TOPLEFT;
    if (TIFF_FUNCTION(TIFFRGBAImageGet)(&image, reinterpret_cast<std::uint32_t*>(answer.pixels.data()),
                                        image.width, image.height) == 0)
      throw bad_input("the image is corrupt (its data cannot be decoded)");
  }
  std::string packed;
  pack(answer, packed);
  return packed;
}

/// `size` is the image's size to ask for its pixels, or 0 x 0 to ask only for its size.
TiffAnswer ask_helper(std::string_view bytes, glm::ivec2 size, const std::string& name) {
  const std::uint64_t pixels = std::int64_t{size.x} * size.y;
  const DecoderLimits limits{256 + ((32 * pixels + 4 * bytes.size()) >> 20), 10 + (pixels >> 20)};
  auto answer = decode_in_helper<TiffAnswer>(
      tiff_decoder, std::string(bytes) + (pixels > 0 ? with_pixels : size_alone), limits, name);
  if (answer.size.x <= 0 || answer.size.y <= 0 || answer.pixels.size() != pixels)
    throw bad_input("{}: the image is corrupt (its size is unclear)", name);
  return answer;
}

}  // namespace

bool is_tiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view start = bytes.substr(0, 4);  // the last two are BigTIFF's
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

glm::ivec2 tiff_size(std::string_view bytes, const std::string& name) {
  return ask_helper(bytes, {0, 0}, name).size;
}

Image decode_tiff(std::string_view bytes, const std::string& name) {
  Image image(tiff_size(bytes, name), 4);
  auto* next = reinterpret_cast<Rgba*>(image.at(0, 0));
  for (const glm::ivec4 pixel : ask_helper(bytes, image.size(), name).pixels) {
    *next++ = pixel.a % 255 == 0
                  ? pixel
                  : glm::ivec4(glm::min((255 * glm::ivec3(pixel) + pixel.a / 2) / pixel.a, 255), pixel.a);
  }
  return image;
}

DecodeFunction load_tiff() {
  library = dlopen(HEADLIGHT_TIFF_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw system_failure("a TIFF needs {}, which could not be loaded; install libtiff",
                         HEADLIGHT_TIFF_LIBRARY);
  TIFF_FUNCTION(TIFFSetErrorHandler)(nullptr);
  TIFF_FUNCTION(TIFFSetWarningHandler)(nullptr);
  return decode_with_libtiff;
}

}  // namespace headlight
