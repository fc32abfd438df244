#include "image/sheet.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

constexpr Rgba strong_ink{20, 22, 26, 255};
constexpr Rgba light_ink{64, 68, 76, 255};

int columns_of(const SheetDesign& design) {
  const auto count = static_cast<int>(design.columns.labels.size());
  if (design.rows) return count;
  if (design.wrap_at) return std::min(count, *design.wrap_at);
  return count <= 6 ? count : static_cast<int>(std::ceil(std::sqrt(count)));
}

void require_within_limits(const glm::dvec2& size) {
  if (std::max(size.x, size.y) > limits::image_side ||
      size.x * size.y > static_cast<double>(limits::image_pixels)) {
    throw bad_input(
        "the sheet would be {:.0f} x {:.0f}, past the limit of 2^28 pixels and 65,535 a side; use a smaller "
        "--size or fewer cells",
        size.x, size.y);
  }
}

/// Whether `text` has `word` as a whole word, ignoring case. Only an ASCII letter or digit continues a word,
/// so a word is also found in a script without spaces.
bool has_word(const std::string& text, const std::string& word) {
  const std::string padded = " " + upper_case(text) + " ";
  const std::string wanted = upper_case(word);
  const auto is_letter = [&](std::size_t at) {
    return std::isalnum(static_cast<unsigned char>(padded[at])) != 0;
  };
  for (std::size_t at = padded.find(wanted, 1); at != std::string::npos; at = padded.find(wanted, at + 1)) {
    if (!is_letter(at - 1) && !is_letter(at + wanted.size())) return true;
  }
  return false;
}

/// Places the text round a block of cells. All lengths follow from `em`.
class Typesetter {
 public:
  Typesetter(const SheetDesign& design, SheetLayout& layout, glm::ivec2 counts)
      : design_(design), layout_(layout), counts_(counts) {
    // Large enough to read when the whole sheet is scaled to a page, but in proportion to a cell.
    const auto cell = static_cast<float>(std::min(design.cell.x, design.cell.y));
    em_ = std::round(std::max(11.0F, std::clamp(static_cast<float>(layout.size.x) / 70, cell / 15,
                                                cell / (design.rows ? 7.0F : 11.0F))));
  }

  void set() {
    const float margin = 1.4F * em_;
    const int caption = design_.rows ? 0 : static_cast<int>(2.2F * em_);
    layout_.pitch.y +=
        caption + (design_.shows_differences ? static_cast<int>((design_.rows ? 1.9F : 1.3F) * em_) : 0);
    block_ = layout_.pitch * counts_ - design_.gap;
    left_ = std::round(margin + (design_.rows ? row_heading_width() : 0));
    y_ = margin;
    add_line(design_.title, 1.5F, strong_ink, 0.9F);
    add_line(design_.subtitle, 1.1F, light_ink, 0.9F);
    if (design_.rows) add_column_headings();
    layout_.first = glm::round(glm::vec2(left_, y_));
    if (design_.rows) {
      add_row_headings(margin);
    } else {
      add_captions();
    }
    // The last caption's own leading counts as margin.
    layout_.size =
        layout_.first +
        glm::ivec2(block_ + glm::round(glm::vec2(margin, design_.rows ? margin : margin - 0.8F * em_)));
    if (design_.shows_differences) make_room_for_figures();
  }

 private:
  [[nodiscard]] float width_of(const std::string& text) const { return text_width(text, em_, design_.font); }

  void add_line(const std::string& text, float size, Rgba ink, float space_after) {
    if (text.empty()) return;
    layout_.labels.push_back(
        {text, size * em_, {left_ + block_.x / 2, y_ + 0.4F * size * em_}, block_.x + em_, ink});
    y_ += (0.8F * size + space_after) * em_;
  }

  void make_room_for_figures() {
    const glm::vec2 cell = design_.cell;
    layout_.note = {
        "", 0.9F * em_, {cell.x / 2, cell.y + (design_.rows ? 1.0F : 2.3F) * em_}, cell_room(), light_ink};
    layout_.bar = {"",
                   em_,
                   {left_ + block_.x / 2, static_cast<float>(layout_.size.y) + 0.4F * em_},
                   std::min(0.8F * block_.x, 26 * em_),
                   light_ink};
    layout_.size.y += static_cast<int>(4.6F * em_);
  }

  [[nodiscard]] float row_label_room() const {
    float widest = 0;
    for (const std::string& label : design_.rows->labels) widest = std::max(widest, width_of(label));
    return std::min(widest + 1, 10 * em_);
  }

  [[nodiscard]] float row_heading_width() const {
    return (design_.rows->name.empty() ? 0.6F : 2.3F) * em_ + row_label_room();
  }

  void add_column_headings() {
    add_line(design_.columns.name, 1.1F, strong_ink, 0.7F);
    for (int column = 0; column < counts_.x; ++column) {
      const float centre =
          left_ + static_cast<float>(column * layout_.pitch.x) + static_cast<float>(design_.cell.x) / 2;
      layout_.labels.push_back(
          {design_.columns.labels[column], em_, {centre, y_ + 0.4F * em_}, cell_room(), light_ink});
    }
    y_ += 1.4F * em_;
  }

  void add_row_headings(float margin) {
    layout_.labels.push_back({design_.rows->name,
                              1.1F * em_,
                              {margin + 0.45F * em_, y_ + block_.y / 2},
                              block_.y,
                              strong_ink,
                              true});
    const float room = row_label_room();
    for (int row = 0; row < counts_.y; ++row) {
      const std::string& text = design_.rows->labels[row];
      const glm::vec2 centre(
          left_ - 0.6F * em_ - std::min(width_of(text), room) / 2,
          y_ + static_cast<float>(row * layout_.pitch.y) + static_cast<float>(design_.cell.y) / 2);
      layout_.labels.push_back({text, em_, centre, room, light_ink});
    }
  }

  /// Each caption starts with the axis's name, unless the title or the labels show it already. If some
  /// caption has no room for the name, it becomes a heading instead.
  void add_captions() {
    const SheetAxis& axis = design_.columns;
    std::string prefix = axis.name + " = ";
    const auto names_axis = [&](const std::string& text) { return has_word(text, axis.name); };
    if (axis.name.empty() || names_axis(design_.title) || std::ranges::all_of(axis.labels, names_axis))
      prefix.clear();
    const auto too_long = [&](const std::string& label) { return width_of(prefix + label) > cell_room(); };
    if (!prefix.empty() && std::ranges::any_of(axis.labels, too_long)) {
      prefix.clear();
      add_line(axis.name, 1.1F, strong_ink, 0.7F);
      layout_.first.y = static_cast<int>(std::round(y_));
    }
    for (std::size_t cell = 0; cell < axis.labels.size(); ++cell) {
      const glm::vec2 centre =
          glm::vec2(layout_.corner(cell)) + glm::vec2(design_.cell) * glm::vec2(0.5, 1) + glm::vec2(0, em_);
      layout_.labels.push_back({prefix + axis.labels[cell], em_, centre, cell_room(), light_ink});
    }
  }

  [[nodiscard]] float cell_room() const { return static_cast<float>(layout_.pitch.x) - 0.4F * em_; }

  const SheetDesign& design_;
  SheetLayout& layout_;
  glm::ivec2 counts_;
  float em_ = 0;
  glm::vec2 block_{0};
  float left_ = 0;
  float y_ = 0;
};

}  // namespace

SheetLayout lay_out(const SheetDesign& design) {
  SheetLayout layout;
  layout.cell = design.cell;
  layout.font = design.font;
  text_width(" ", 10, design.font);  // refuses a bad font, before anything is drawn
  layout.pitch = design.cell + design.gap;
  layout.columns = columns_of(design);
  const std::size_t rows =
      design.rows ? design.rows->labels.size() : (design.columns.labels.size() - 1) / layout.columns + 1;
  const glm::ivec2 counts(layout.columns, rows);
  require_within_limits(glm::dvec2(layout.pitch) * glm::dvec2(counts) - static_cast<double>(design.gap));
  layout.size = layout.pitch * counts - design.gap;
  if (design.labelled) Typesetter(design, layout, counts).set();
  require_within_limits(layout.size);
  return layout;
}

Image blank_sheet(const SheetLayout& layout, bool transparent) {
  Image sheet(layout.size, transparent ? 4 : 3, transparent ? Rgba(0) : Rgba(255));
  for (const Label& label : layout.labels) draw_label(sheet, label, layout.font);
  return sheet;
}

Image failed_cell(glm::ivec2 size) {
  Image cell(size, 3);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x)
      cell.set_pixel(x, y, (x + y) / 8 % 2 == 0 ? Rgba(255, 228, 226, 255) : Rgba(250, 205, 202, 255));
  }
  const glm::vec2 extent = size;
  draw_label(cell,
             {"failed", std::min(extent.x, extent.y) / 6 + 4, extent / 2.0F, extent.x, {160, 20, 20, 255}});
  return cell;
}

}  // namespace headlight
