#include "mesh/readers/ply_header.hpp"

#include <array>

#include "base/text.hpp"

namespace headlight {
namespace {

PlyType type_named(std::string_view word, Scanner& scanner) {
  constexpr std::array<std::array<std::string_view, 2>, 10> names{{{"char", "int8"},
                                                                   {"uchar", "uint8"},
                                                                   {"short", "int16"},
                                                                   {"ushort", "uint16"},
                                                                   {"int", "int32"},
                                                                   {"uint", "uint32"},
                                                                   {"float", "float32"},
                                                                   {"double", "float64"},
                                                                   {"long", "int64"},
                                                                   {"ulong", "uint64"}}};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (equal_ignoring_case(word, names[i][0]) || equal_ignoring_case(word, names[i][1]))
      return static_cast<PlyType>(i);
  }
  scanner.step_back(word.size());
  scanner.fail_expecting("a property's type");
}

PlyProperty read_property(Scanner& scanner) {
  PlyProperty property;
  std::string_view word = scanner.word();
  if (equal_ignoring_case(word, "list")) {
    property.count_type = type_named(scanner.word(), scanner);
    word = scanner.word();
  }
  property.type = type_named(word, scanner);
  property.name = lower_case(scanner.word());
  return property;
}

std::optional<std::endian> read_format(Scanner& scanner) {
  const std::string format = lower_case(scanner.word());
  if (format == "binary_little_endian") return std::endian::little;
  if (format == "binary_big_endian") return std::endian::big;
  if (format != "ascii") scanner.fail("unknown format " + excerpt(format));
  return std::nullopt;
}

}  // namespace

PlyHeader read_ply_header(Scanner& scanner) {
  scanner.find_word();
  if (!equal_ignoring_case(scanner.word(), "ply")) scanner.fail("a PLY file starts with \"ply\"");
  PlyHeader header;
  for (std::string keyword; keyword != "end_header"; scanner.next_line()) {
    if (!scanner.find_word()) scanner.fail("the file ends before \"end_header\"; is it truncated?");
    keyword = lower_case(scanner.word());
    if (keyword == "format") {
      header.byte_order = read_format(scanner);
    } else if (keyword == "element") {
      const std::string name = lower_case(scanner.word());
      header.elements.push_back({name, scanner.integer(), {}});
    } else if (keyword == "property") {
      if (header.elements.empty()) scanner.fail("a property comes before any element");
      header.elements.back().properties.push_back(read_property(scanner));
    } else if (keyword == "comment" && equal_ignoring_case(scanner.word(), "TextureFile")) {
      header.textures.emplace_back(scanner.rest_of_line());
    }
  }
  return header;
}

}  // namespace headlight
