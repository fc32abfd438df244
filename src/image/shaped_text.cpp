#include "image/shaped_text.hpp"

#include <dlfcn.h>
#include <fontconfig/fontconfig.h>
#include <raqm.h>

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "base/embedded.hpp"
#include "base/input_file.hpp"

namespace headlight {
namespace {

/// Linking these libraries would add to the start-up of every run. FreeType comes with them.
void* find_function(const char* name) {
  static const std::array libraries{dlopen("libraqm.so.0", RTLD_NOW), dlopen("libfontconfig.so.1", RTLD_NOW)};
  for (void* library : libraries) {
    if (void* function = library != nullptr ? dlsym(library, name) : nullptr) return function;
  }
  throw system_failure(
      "this text needs libraqm.so.0 and libfontconfig.so.1, which could not be loaded; install them");
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a name
#define LOADED(function) reinterpret_cast<decltype(&function)>(find_function(#function))

/// The fonts that have been opened. They last as long as the process.
class Fonts {
 public:
  Fonts() {
    if (LOADED(FT_Init_FreeType)(&library_) != 0) throw system_failure("FreeType could not be started");
    built_in_ = open(embedded_file("font"));
  }

  /// Tries `font`, then the built-in font, then the system's. Returns null if none has the character.
  FT_Face face_for(char32_t character, const std::string& font) {
    for (FT_Face face : {font.empty() ? built_in_ : open_chosen_font(font), built_in_}) {
      if (has(face, character)) return face;
    }
    for (FT_Face face : label_faces_) {  // so that a label keeps to one font where it can
      if (has(face, character)) return face;
    }
    return open_system_font(character);
  }

  [[nodiscard]] FT_Face built_in() const { return built_in_; }

  /// Fonts that were found for one label must not change the look of another.
  void start_label() {
    label_faces_.clear();
    checked_path_.clear();
  }

  std::mutex mutex;

 private:
  static bool has(FT_Face face, char32_t character) {
    return LOADED(FT_Get_Char_Index)(face, character) != 0;
  }

  FT_Face open(std::string_view bytes) {
    FT_Face face = nullptr;
    const FT_Error error =
        LOADED(FT_New_Memory_Face)(library_, reinterpret_cast<const FT_Byte*>(bytes.data()),
                                   static_cast<FT_Long>(bytes.size()), 0, &face);
    return error == 0 && FT_IS_SCALABLE(face) ? face : nullptr;
  }

  FT_Face open_chosen_font(const std::string& path) {
    if (path == checked_path_) return chosen_;
    checked_path_.clear();
    use_regular_file(path, [&](std::string_view bytes) {
      if (chosen_ != nullptr && bytes == chosen_bytes_) return;
      if (chosen_ != nullptr) LOADED(FT_Done_Face)(std::exchange(chosen_, nullptr));
      chosen_bytes_ = bytes;
      chosen_ = open(chosen_bytes_);
    });
    if (chosen_ == nullptr)
      throw bad_input("grid.font: {} is not a font with outlines, such as a .ttf or an .otf", path);
    checked_path_ = path;
    return chosen_;
  }

  FT_Face open_system_font(char32_t character) {
    if (system_fonts_ == nullptr) {
      const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(
          LOADED(FcNameParse)(reinterpret_cast<const FcChar8*>("sans-serif")), LOADED(FcPatternDestroy));
      LOADED(FcConfigSubstitute)(nullptr, wanted.get(), FcMatchPattern);
      LOADED(FcDefaultSubstitute)(wanted.get());
      FcResult result{};
      system_fonts_ = LOADED(FcFontSort)(nullptr, wanted.get(), FcFalse, nullptr, &result);
    }
    for (int i = 0; system_fonts_ != nullptr && i < system_fonts_->nfont; ++i) {
      const FcPattern* font = system_fonts_->fonts[i];
      FcCharSet* characters = nullptr;
      FcChar8* file = nullptr;
      int index = 0;
      if (LOADED(FcPatternGetCharSet)(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
          LOADED(FcCharSetHasChar)(characters, character) == FcFalse ||
          LOADED(FcPatternGetString)(font, FC_FILE, 0, &file) != FcResultMatch)
        continue;
      LOADED(FcPatternGetInteger)(font, FC_INDEX, 0, &index);
      FT_Face& face = system_faces_[i];
      if (face == nullptr &&
          LOADED(FT_New_Face)(library_, reinterpret_cast<const char*>(file), index, &face) != 0)
        continue;
      if (FT_IS_SCALABLE(face)) return label_faces_.emplace_back(face);
    }
    return nullptr;
  }

  FT_Library library_ = nullptr;
  FT_Face built_in_ = nullptr;
  FT_Face chosen_ = nullptr;  // the latest grid.font
  std::string chosen_bytes_;
  std::string checked_path_;             // has been compared with chosen_bytes_ during this label
  FcFontSet* system_fonts_ = nullptr;    // the best first
  std::map<int, FT_Face> system_faces_;  // those that are open, by their index in system_fonts_
  std::vector<FT_Face> label_faces_;     // the system's faces that the current label has used
};

Fonts& fonts() {
  static Fonts opened;
  return opened;
}

constexpr float subpixels = 64;  // FreeType's lengths count in these
constexpr FT_Int32 load_flags = FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP;

void draw_glyph(const raqm_glyph_t& glyph, int pen, const Ink& ink) {
  if (LOADED(FT_Load_Glyph)(glyph.ftface, glyph.index, load_flags | FT_LOAD_RENDER) != 0) return;
  const FT_GlyphSlotRec& slot = *glyph.ftface->glyph;
  const glm::ivec2 corner =
      glm::ivec2(glm::round(glm::vec2(pen + glyph.x_offset, -glyph.y_offset) / subpixels)) +
      glm::ivec2(slot.bitmap_left, -slot.bitmap_top);
  for (int row = 0; row < static_cast<int>(slot.bitmap.rows); ++row) {
    for (int column = 0; column < static_cast<int>(slot.bitmap.width); ++column)
      ink(corner + glm::ivec2(column, row),
          static_cast<float>(slot.bitmap.buffer[row * slot.bitmap.pitch + column]) / 255);
  }
}

}  // namespace

float set_shaped_text(const std::u32string& text, const std::string& font, float size, const Ink& ink) {
  const std::scoped_lock lock(fonts().mutex);
  fonts().start_label();
  const std::unique_ptr<raqm_t, void (*)(raqm_t*)> line(LOADED(raqm_create)(), LOADED(raqm_destroy));
  const std::vector<std::uint32_t> characters(text.begin(), text.end());
  LOADED(raqm_set_text)(line.get(), characters.data(), characters.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    FT_Face found = fonts().face_for(text[i], font);
    FT_Face face = found != nullptr ? found : fonts().built_in();
    LOADED(FT_Set_Char_Size)(face, 0, std::lround(size * subpixels), 72, 72);
    LOADED(raqm_set_freetype_face_range)(line.get(), face, i, 1);
  }
  LOADED(raqm_set_freetype_load_flags)(line.get(), load_flags);
  if (text.empty() || !LOADED(raqm_layout)(line.get())) return 0;
  std::size_t count = 0;
  const raqm_glyph_t* glyphs = LOADED(raqm_get_glyphs)(line.get(), &count);
  int pen = 0;
  for (const raqm_glyph_t& glyph : std::span(glyphs, count)) {
    if (ink) draw_glyph(glyph, pen, ink);
    pen += glyph.x_advance;
  }
  return static_cast<float>(pen) / subpixels;
}

bool any_font_has(char32_t character, const std::string& font) {
  const std::scoped_lock lock(fonts().mutex);
  return fonts().face_for(character, font) != nullptr;
}

}  // namespace headlight
