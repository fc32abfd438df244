#include "image/jpeg_decoder.hpp"

#include <array>
#include <csetjmp>

#include "base/error.hpp"

// libjpeg's headers need FILE declared before them, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

namespace headlight {
namespace {

class JpegReader {
 public:
  JpegReader(std::string_view bytes, const std::string& name) : bytes_(bytes), name_(name) {
    info.err = jpeg_std_error(&errors_);
    info.client_data = this;
    errors_.error_exit = [](j_common_ptr common) {
      (*common->err->format_message)(common, of(common).message_.data());
      of(common).abandon(of(common).message_.data());
    };
    // libjpeg would fill the rest with grey. Its other warnings are of flaws that viewers all pass over.
    errors_.emit_message = [](j_common_ptr common, int /*level*/) {
      const int code = common->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER) of(common).abandon("it ends early");
    };
    // Each scan of a progressive file is a pass over the whole image, and can take a few bytes to ask for.
    progress_.progress_monitor = [](j_common_ptr common) {
      if (of(common).info.input_scan_number > 500) of(common).abandon("it has over 500 scans");
    };
  }
  ~JpegReader() { jpeg_destroy_decompress(&info); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  /// libjpeg leaves `calls` by longjmp on an error, so they must hold nothing that has a destructor.
  template <class Calls>
  void attempt(const Calls& calls) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): it is how libjpeg reports an error
    if (setjmp(escape_) != 0) throw bad_input("{}: the image is corrupt ({})", name_, reason_);
    calls();
  }

  glm::ivec2 read_header() {
    attempt([&] {
      jpeg_create_decompress(&info);
      info.progress = &progress_;
      jpeg_mem_src(&info, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
      jpeg_read_header(&info, TRUE);
    });
    return {info.image_width, info.image_height};
  }

  jpeg_decompress_struct info{};

 private:
  static JpegReader& of(j_common_ptr common) { return *static_cast<JpegReader*>(common->client_data); }

  [[noreturn]] void abandon(const char* reason) {
    reason_ = reason;
    std::longjmp(escape_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
  }

  std::string_view bytes_;
  const std::string& name_;
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf escape_{};
  std::array<char, JMSG_LENGTH_MAX> message_{};
  const char* reason_ = "";
};

}  // namespace

glm::ivec2 jpeg_size(std::string_view bytes, const std::string& name) {
  return JpegReader(bytes, name).read_header();
}

Image decode_jpeg(std::string_view bytes, const std::string& name, int channels) {
  JpegReader reader(bytes, name);
  const glm::ivec2 size = reader.read_header();
  jpeg_decompress_struct& info = reader.info;
  const bool is_cmyk = info.num_components == 4;
  Image image(size, is_cmyk ? 4 : channels);
  if (!is_cmyk) info.out_color_space = channels == 4 ? JCS_EXT_RGBA : JCS_RGB;
  reader.attempt([&] {
    jpeg_start_decompress(&info);
    while (info.output_scanline < info.output_height) {
      JSAMPROW row = image.at(0, static_cast<int>(info.output_scanline));
      jpeg_read_scanlines(&info, &row, 1);
    }
    jpeg_finish_decompress(&info);
  });
  // Adobe's files, which all others follow, store the share of light that each ink lets through.
  for (int y = 0; is_cmyk && y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const glm::ivec4 inks = image.pixel(x, y);
      image.set_pixel(x, y, Rgba((glm::ivec3(inks) * inks.a + 127) / 255, 255));
    }
  }
  return image;
}

}  // namespace headlight
