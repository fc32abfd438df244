// A labelled sheet of cells.
#pragma once

#include <optional>
#include <vector>

#include "image/text.hpp"

namespace headlight {

struct SheetAxis {
  std::string name;  // may be empty
  std::vector<std::string> labels;
};

struct SheetDesign {
  std::string title;
  std::string subtitle;
  std::optional<SheetAxis> rows;  // without it, `columns` wraps and each cell has its own caption
  SheetAxis columns;
  std::optional<int> wrap_at;
  glm::ivec2 cell{0};
  int gap = 0;
  bool labelled = true;
  bool transparent = false;
  std::string font = {};
  bool shows_differences = false;  // each cell has a note below it, and the sheet a colour bar
};

struct SheetLayout {
  glm::ivec2 size{0};
  glm::ivec2 cell{0};
  glm::ivec2 first{0};  // the first cell's corner
  glm::ivec2 pitch{0};
  int columns = 1;
  std::vector<Label> labels;
  std::string font = {};
  // Only a labelled sheet of differences has these two. They give places and sizes, and have no text.
  std::optional<Label> note = {};  // its centre is counted from a cell's corner
  Label bar = {};                  // its room is the colour bar's width

  [[nodiscard]] glm::ivec2 corner(std::size_t index) const {
    return first + pitch * glm::ivec2(index % columns, index / columns);
  }
};

/// Refuses a sheet past the limits on images.
SheetLayout lay_out(const SheetDesign& design);

/// The paper and its labels, with no cells yet.
Image blank_sheet(const SheetLayout& layout, bool transparent);

/// What stands in for a frame that failed.
Image failed_cell(glm::ivec2 size);

}  // namespace headlight
