// XYZ point clouds: a point a line, which may go on with an intensity, a colour and a normal.
#include <algorithm>

#include "base/text.hpp"
#include "mesh/readers/readers.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

constexpr std::size_t most_columns = 10;  // later ones are ignored

using Row = std::array<double, most_columns>;

/// Returns how many numbers the line has, or 0 if it holds anything else.
std::size_t read_row(std::string_view line, Row& row) {
  const auto is_separator = [](char c) { return c == ' ' || c == '\t' || c == ',' || c == ';'; };
  const char* const end = line.data() + line.size();
  std::size_t count = 0;
  for (const char* at = line.data(); count < row.size();) {
    at = std::find_if_not(at, end, is_separator);
    if (at == end || *at == '#') break;
    const auto result = fast_float::from_chars(*at == '+' ? at + 1 : at, end, row.at(count++));
    at = result.ptr;
    if (result.ec != std::errc() || (at != end && !is_separator(*at))) return 0;
  }
  return count;
}

/// In "1,5 2,5 3,5" a comma stands between two digits, and something else separates the numbers.
bool has_decimal_commas(std::string_view line) {
  const std::size_t comma = line.find(',');
  return comma < line.size() - 1 && std::isdigit(static_cast<unsigned char>(line[comma + 1])) != 0 &&
         !line.contains('.') && line.find_first_of(" \t;") != std::string_view::npos;
}

/// Nothing names the columns, so three of them are a normal if they have unit length and are not all whole,
/// and a colour if they lie in [0, 255].
void take_triple(std::vector<glm::vec3> triple, RawMesh& mesh) {
  const auto all = [&](const auto& holds) { return std::ranges::all_of(triple, holds); };
  const auto is_direction = [](const glm::vec3& value) {
    return !(std::abs(glm::length(value) - 1) > 0.02F) || value == glm::vec3(0);
  };
  const auto is_color = [](const glm::vec3& value) { return glm::clamp(value, 0.0F, 255.0F) == value; };
  const auto is_primary = [&](const glm::vec3& value) {
    return is_color(value) && glm::round(value) == value;
  };
  if (all(is_direction) && !all(is_primary)) {
    mesh.vertices.normals = std::move(triple);
  } else if (all(is_color) && mesh.vertices.colors.empty() && !all(is_direction)) {
    for (const glm::vec3& color : triple) mesh.vertices.colors.emplace_back(color, 1);
  }
}

}  // namespace

RawAsset read_xyz(const MeshFile& file) {
  RawAsset asset;
  if (file.names_only) return asset;
  RawMesh& mesh = asset.meshes.emplace_back();
  mesh.origin = file.origin;
  std::array<std::vector<glm::vec3>, 2> triples;
  std::size_t columns = 0;
  int header_lines = 0;  // a count, the columns' names, or both
  for (Scanner scanner(file.bytes, file.path); scanner.find_word(); scanner.next_line()) {
    const std::string_view line = scanner.rest_of_line();
    Row row{};
    const std::size_t count = read_row(line, row);
    if (columns == 0 && count < 3 && ++header_lines <= 2) continue;
    if (count < 3) scanner.fail("expected a point's x, y and z, found " + excerpt(line));
    if (has_decimal_commas(line)) scanner.fail("write decimals with a point, not a comma");
    if (columns == 0) columns = count;
    if (count != columns)
      scanner.fail(fmt::format("it has {} numbers, but the first point has {}", count, columns));
    mesh.add_position({row[0], row[1], row[2]});
    // With 7 or 10 columns, the fourth is an intensity.
    for (std::size_t i = 0, first = columns % 3 == 1 ? 4 : 3; first + 3 <= columns; ++i, first += 3)
      triples.at(i).emplace_back(row.at(first), row.at(first + 1), row.at(first + 2));
  }
  for (std::vector<glm::vec3>& triple : triples) take_triple(std::move(triple), mesh);
  mesh.rescale_byte_colors();
  mesh.become_point_cloud();
  return asset;
}

}  // namespace headlight
