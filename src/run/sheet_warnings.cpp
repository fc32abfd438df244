#include "run/sheet_warnings.hpp"

#include <fmt/format.h>

#include <set>

#include "image/compare.hpp"

namespace headlight {
namespace {

/// `stride` is how many cells lie between one step of the axis and the next.
bool changes_nothing(const Image& sheet, const SheetLayout& layout, std::size_t cells, std::size_t steps,
                     std::size_t stride) {
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (cell / stride % steps == 0) continue;
    if (!same_pixels(sheet, layout.corner(cell - stride), sheet, layout.corner(cell), layout.cell))
      return false;
  }
  return steps > 1;
}

}  // namespace

std::vector<std::string> warnings_about(const Image& sheet, const SheetDesign& design,
                                        const SheetLayout& layout, bool check_axes) {
  std::vector<std::string> warnings;
  std::set<char32_t> missing;
  for (const Label& label : layout.labels) {
    for (const char32_t character : missing_characters(label.text, layout.font)) missing.insert(character);
  }
  if (!missing.empty()) {
    warnings.push_back(
        fmt::format("no font has U+{:04X}{}, which the sheet shows as a box; install one, or set grid.font",
                    static_cast<unsigned>(*missing.begin()),
                    missing.size() > 1 ? fmt::format(" or {} more", missing.size() - 1) : ""));
  }
  const std::size_t columns = design.columns.labels.size();
  const std::size_t cells = columns * (design.rows ? design.rows->labels.size() : 1);
  const auto check = [&](const SheetAxis& axis, std::size_t stride) {
    if (check_axes && !axis.name.empty() && changes_nothing(sheet, layout, cells, axis.labels.size(), stride))
      warnings.push_back(fmt::format("the cells are all alike along the axis \"{}\"", axis.name));
  };
  if (design.rows) check(*design.rows, columns);
  check(design.columns, 1);
  return warnings;
}

}  // namespace headlight
