// Text that the built-in font cannot set glyph by glyph: other scripts, and other fonts. fontconfig finds the
// fonts, Raqm orders and shapes the text, and FreeType draws it. They are loaded on first use.
#pragma once

#include <functional>
#include <glm/glm.hpp>
#include <string>

namespace headlight {

/// Takes a pixel, counted from the start of the baseline, and how much of it a glyph covers.
using Ink = std::function<void(glm::ivec2 pixel, float coverage)>;

/// Sets one line with an em of `size` pixels, into `ink` if there is one. Returns its width. `font` is a file
/// that is tried before the built-in font and the system's, or empty.
float set_shaped_text(const std::u32string& text, const std::string& font, float size, const Ink& ink);

bool any_font_has(char32_t character, const std::string& font);

}  // namespace headlight
