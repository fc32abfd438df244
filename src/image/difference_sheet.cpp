#include "image/difference_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/threads.hpp"
#include "image/compare.hpp"

namespace headlight {
namespace {

constexpr Rgba closest_ink{0, 122, 61, 255};

/// Runs from blue to red as `share` goes from -1 to 1. The ends are those of ColorBrewer's RdBu, which
/// colour-blind readers can tell apart.
Rgba diverging_color(float share) {
  const glm::vec3 end = share < 0 ? glm::vec3(33, 102, 172) : glm::vec3(178, 24, 43);
  return {glm::round(glm::mix(glm::vec3(240), end, std::abs(share))), 255};
}

Image cell_of(const Image& sheet, const SheetLayout& layout, std::size_t index) {
  Image cell(layout.cell, sheet.channels());
  const glm::ivec2 corner = layout.corner(index);
  for (int y = 0; y < layout.cell.y; ++y)
    std::copy_n(sheet.at(corner.x, corner.y + y), cell.row_bytes(), cell.at(0, y));
  return cell;
}

void draw_bar(Image& sheet, const SheetLayout& layout, int largest) {
  const Label& bar = layout.bar;
  const glm::ivec2 half(bar.room / 2, bar.size / 2);
  const glm::ivec2 centre = bar.centre;
  for (int x = -half.x; x <= half.x; ++x) {
    sheet.fill(centre + glm::ivec2(x, -half.y), centre + glm::ivec2(x + 1, half.y),
               diverging_color(static_cast<float>(x) / static_cast<float>(std::max(half.x, 1))));
  }
  const auto write = [&](const std::string& text, glm::vec2 offset) {
    draw_label(sheet, {text, 0.9F * bar.size, bar.centre + offset, bar.room, bar.color}, layout.font);
  };
  write(fmt::format("−{}", largest), {-half.x, 1.3F * bar.size});
  write("0", {0, 1.3F * bar.size});
  write(fmt::format("+{}", largest), {half.x, 1.3F * bar.size});
  write("cell minus image, in levels of 255", {0, 2.7F * bar.size});
}

/// The frame lies in the gap round the cell, so that it hides none of it.
void draw_frame(Image& sheet, const SheetLayout& layout, std::size_t index) {
  const int width = std::min(layout.pitch.x - layout.cell.x, 3);
  const Image cell = cell_of(sheet, layout, index);
  const glm::ivec2 corner = layout.corner(index);
  sheet.fill(glm::max(corner - width, 0), glm::min(corner + layout.cell + width, sheet.size()), closest_ink);
  sheet.paste(cell, corner);
}

}  // namespace

std::string psnr_text(double psnr) { return std::isinf(psnr) ? "identical" : fmt::format("{:.1f} dB", psnr); }

ClosestCell show_differences(Image& sheet, const SheetLayout& layout, const std::vector<std::size_t>& cells,
                             const Image& expected) {
  std::vector<Difference> differences(cells.size());
  parallel_for(cells.size(), [&](std::size_t i) {
    differences[i] = compare_images(expected, cell_of(sheet, layout, cells[i]), 0, {0, 0}, layout.cell);
  });
  int largest = 1;
  std::size_t closest = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    largest = std::max(largest, differences[i].largest);
    if (differences[i].psnr > differences[closest].psnr) closest = i;
  }
  std::vector<Rgba> colors;
  for (int step = -largest; step <= largest; ++step)
    colors.push_back(diverging_color(static_cast<float>(step) / static_cast<float>(largest)));
  parallel_for(cells.size(), [&](std::size_t i) {
    const glm::ivec2 corner = layout.corner(cells[i]);
    for (int y = 0; y < layout.cell.y; ++y) {
      for (int x = 0; x < layout.cell.x; ++x) {
        const int step = signed_difference(expected.pixel(x, y), sheet.pixel(corner.x + x, corner.y + y));
        sheet.set_pixel(corner.x + x, corner.y + y, colors[step + largest]);
      }
    }
  });
  draw_frame(sheet, layout, cells[closest]);
  for (std::size_t i = 0; i < cells.size() && layout.note; ++i) {
    Label note = *layout.note;
    note.text = psnr_text(differences[i].psnr) + (i == closest ? ", closest" : "");
    note.centre += layout.corner(cells[i]);
    if (i == closest) note.color = closest_ink;
    draw_label(sheet, note, layout.font);
  }
  if (layout.note) draw_bar(sheet, layout, largest);
  return {cells[closest], differences[closest].psnr};
}

}  // namespace headlight
