#include "image/text.hpp"

#include <algorithm>
#include <vector>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "image/shaped_text.hpp"

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb_truetype.h>

namespace headlight {
namespace {

const stbtt_fontinfo& font() {
  static const stbtt_fontinfo info = [] {
    stbtt_fontinfo loaded{};
    stbtt_InitFont(&loaded, reinterpret_cast<const unsigned char*>(embedded_file("font").data()), 0);
    return loaded;
  }();
  return info;
}

std::vector<int> glyphs_of(std::string_view text) {
  std::vector<int> glyphs;
  for (const char32_t character : code_points(text)) {
    glyphs.push_back(stbtt_FindGlyphIndex(&font(), static_cast<int>(std::max(character, U' '))));
  }
  return glyphs;
}

/// Where each glyph starts, in ems, and last where the line ends.
std::vector<float> pen_positions(const std::vector<int>& glyphs) {
  std::vector<float> positions{0};
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    int advance = 0;
    stbtt_GetGlyphHMetrics(&font(), glyphs[i], &advance, nullptr);
    if (i + 1 < glyphs.size()) advance += stbtt_GetGlyphKernAdvance(&font(), glyphs[i], glyphs[i + 1]);
    positions.push_back(positions.back() +
                        static_cast<float>(advance) * stbtt_ScaleForMappingEmToPixels(&font(), 1));
  }
  return positions;
}

/// Replaces the middle of a line that is wider than `ems` with an ellipsis. Both ends are kept, since that is
/// where file names differ.
std::vector<int> shortened(std::vector<int> glyphs, float ems) {
  const std::vector<float> pen = pen_positions(glyphs);
  // Under a tiny cell the room can be negative. A text of no width still has no middle to lose.
  if (pen.back() <= std::max(ems, 0.0F) * 1.001F) return glyphs;
  const float half = std::max(ems - 1, 0.0F) / 2;
  const auto head = std::ranges::upper_bound(pen, half) - pen.begin() - 1;
  const auto tail = std::ranges::lower_bound(pen, pen.back() - half) - pen.begin();
  glyphs.insert(glyphs.erase(glyphs.begin() + head, glyphs.begin() + tail),
                stbtt_FindGlyphIndex(&font(), 0x2026));
  return glyphs;
}

void blend(Image& image, glm::ivec2 at, Rgba color, float coverage) {
  if (coverage == 0 || at.x < 0 || at.y < 0 || at.x >= image.size().x || at.y >= image.size().y) return;
  const glm::vec4 under = image.pixel(at.x, at.y);
  const float shown = (1 - coverage) * under.a / 255;
  const glm::vec3 mixed = (glm::vec3(color) * coverage + glm::vec3(under) * shown) / (coverage + shown);
  image.set_pixel(at.x, at.y, glm::round(glm::vec4(mixed, 255 * (coverage + shown))));
}

/// Combining accents must be placed on their letter. The scripts from Hebrew to Vedic, and the Hebrew and
/// Arabic presentation forms, join or reorder their letters.
bool needs_shaping(std::string_view text, const std::string& font_file) {
  const std::u32string characters = code_points(text);
  return !font_file.empty() || std::ranges::any_of(characters, [](char32_t c) {
    return (c >= 0x300 && c < 0x370) || (c >= 0x590 && c < 0x1D00) || (c >= 0xFB1D && c < 0xFF00) ||
           (c > '~' && stbtt_FindGlyphIndex(&font(), static_cast<int>(c)) == 0);
  });
}

/// Control characters become spaces. No label has room for more than the ends of a very long text.
std::u32string printable(std::string_view text) {
  constexpr std::size_t most = 1000;
  std::u32string characters = code_points(text);
  if (characters.size() > most) characters.replace(most / 2, characters.size() - most, U"…");
  for (char32_t& character : characters) character = std::max(character, U' ');
  return characters;
}

// These two draw a label's text into `ink`, with the middle of its baseline at the origin.
void draw_shaped(const Label& label, const std::string& font_file, const Ink& ink) {
  const std::u32string whole = printable(label.text);
  std::u32string shown = whole;
  float width = set_shaped_text(shown, font_file, label.size, {});
  for (std::size_t kept = whole.size() / 2; width > 1.01F * label.room && kept > 0;) {
    kept = std::min(kept - 1, static_cast<std::size_t>(static_cast<float>(kept) * label.room / width));
    shown = whole.substr(0, kept) + U"…" + whole.substr(whole.size() - kept);
    width = set_shaped_text(shown, font_file, label.size, {});
  }
  const glm::ivec2 start(std::round(-width / 2), 0);
  set_shaped_text(shown, font_file, label.size,
                  [&](glm::ivec2 pixel, float coverage) { ink(start + pixel, coverage); });
}

void draw_plain(const Label& label, const Ink& ink) {
  const std::vector<int> glyphs = shortened(glyphs_of(label.text), label.room / label.size);
  const std::vector<float> pen = pen_positions(glyphs);
  const float scale = stbtt_ScaleForMappingEmToPixels(&font(), label.size);
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    const float x = (pen[i] - pen.back() / 2) * label.size;
    glm::ivec2 size(0);
    glm::ivec2 corner(0);
    unsigned char* bitmap = stbtt_GetGlyphBitmapSubpixel(&font(), scale, scale, x - std::floor(x), 0,
                                                         glyphs[i], &size.x, &size.y, &corner.x, &corner.y);
    corner.x += static_cast<int>(std::floor(x));
    for (int row = 0; bitmap != nullptr && row < size.y; ++row) {
      for (int column = 0; column < size.x; ++column) {
        ink(corner + glm::ivec2(column, row), static_cast<float>(bitmap[row * size.x + column]) / 255);
      }
    }
    stbtt_FreeBitmap(bitmap, nullptr);
  }
}

}  // namespace

float text_width(std::string_view text, float size, const std::string& font_file) {
  if (needs_shaping(text, font_file)) return set_shaped_text(printable(text), font_file, size, {});
  return pen_positions(glyphs_of(text)).back() * size;
}

std::u32string missing_characters(std::string_view text, const std::string& font_file) {
  std::u32string missing = needs_shaping(text, font_file) ? printable(text) : U"";
  std::erase_if(missing, [&](char32_t character) { return any_font_has(character, font_file); });
  return missing;
}

void draw_label(Image& image, Label label, const std::string& font_file) {
  constexpr float most_shrinking = 0.7F;
  constexpr float baseline = 0.36F;  // below the centre of the capitals, in ems
  label.size *=
      std::clamp(label.room / (text_width(label.text, label.size, font_file) + 0.01F), most_shrinking, 1.0F);
  const glm::ivec2 centre = glm::round(label.centre);
  const glm::ivec2 drop(0, std::round(baseline * label.size));
  const Ink ink = [&](glm::ivec2 pixel, float coverage) {
    const glm::ivec2 offset = pixel + drop;
    blend(image, centre + (label.upwards ? glm::ivec2(offset.y, -offset.x) : offset), label.color, coverage);
  };
  needs_shaping(label.text, font_file) ? draw_shaped(label, font_file, ink) : draw_plain(label, ink);
}

}  // namespace headlight
