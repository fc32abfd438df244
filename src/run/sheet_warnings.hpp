// What a finished sheet should be warned of.
#pragma once

#include "image/sheet.hpp"

namespace headlight {

/// Characters that no font has, and axes along which no cell differs. The latter only if the sheet is
/// `whole`.
std::vector<std::string> warnings_about(const Image& sheet, const SheetDesign& design,
                                        const SheetLayout& layout, bool whole);

}  // namespace headlight
