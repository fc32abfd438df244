// What a finished sheet should be warned of.
#pragma once

#include "image/sheet.hpp"

namespace headlight {

/// Warns of characters that no font has and, with `check_axes`, of axes along which no cell differs.
std::vector<std::string> warnings_about(const Image& sheet, const SheetDesign& design,
                                        const SheetLayout& layout, bool check_axes);

}  // namespace headlight
