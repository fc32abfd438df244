// Turning a sheet's cells into their differences from one image.
#pragma once

#include "image/sheet.hpp"

namespace headlight {

struct ClosestCell {
  std::size_t index = 0;
  double psnr = 0;
};

/// Repaints the `cells`, of which there is at least one, on a common scale from blue (darker than `expected`)
/// through white to red. Adds their figures and the colour bar, and marks the closest.
ClosestCell show_differences(Image& sheet, const SheetLayout& layout, const std::vector<std::size_t>& cells,
                             const Image& expected);

/// Such as "41.3 dB", or "identical".
std::string psnr_text(double psnr);

}  // namespace headlight
