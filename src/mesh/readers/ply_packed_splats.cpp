// PlayCanvas's compressed PLY of Gaussian splats. Each run of 256 has a chunk that gives its ranges, and a
// splat holds its place within them as fixed-point fields.
#include <algorithm>

#include "mesh/readers/ply_header.hpp"

namespace headlight {
namespace {

/// The index of the element's property of that name, or the count of its properties if it has none.
std::size_t column_of(const PlyElement& element, std::string_view name) {
  return std::ranges::find(element.properties, name, &PlyProperty::name) - element.properties.begin();
}

/// Calls `use` with each of the element's records, all of whose values are of type T.
template <class T, class Use>
void read_records(ByteReader& reader, const PlyElement& element, PlyType type, const Use& use) {
  const auto is_plain = [&](const PlyProperty& property) {
    return property.type == type && !property.count_type;
  };
  if (element.properties.empty() || !std::ranges::all_of(element.properties, is_plain))
    reader.fail("its compressed splats have an unknown layout");
  std::vector<T> record(element.properties.size());
  for (std::size_t left = checked_count(element.count, sizeof(T) * record.size(), "vertices", reader);
       left > 0; --left) {
    for (T& value : record) value = reader.read<T>();
    use(record);
  }
}

}  // namespace

bool holds_packed_splats(const PlyHeader& header) {
  const std::vector<PlyElement>& elements = header.elements;
  return elements.size() >= 2 && elements[0].name == "chunk" &&
         column_of(elements[1], "packed_position") < elements[1].properties.size() &&
         column_of(elements[1], "packed_color") < elements[1].properties.size();
}

RawMesh read_packed_splats(ByteReader reader, const PlyHeader& header) {
  constexpr std::size_t splats_per_chunk = 256;
  std::vector<std::array<glm::vec3, 4>> chunks;  // the least and greatest position, and then colour
  read_records<float>(reader, header.elements[0], PlyType::float32, [&](const std::vector<float>& record) {
    const auto vector = [&](const std::string& prefix, std::string_view axes, float fallback) {
      glm::vec3 result(fallback);
      for (int i = 0; i < 3; ++i) {
        const std::size_t column = column_of(header.elements[0], prefix + axes[i]);
        if (column < record.size()) result[i] = record[column];
      }
      return result;
    };
    chunks.push_back({vector("min_", "xyz", 0), vector("max_", "xyz", 1), vector("min_", "rgb", 0),
                      vector("max_", "rgb", 1)});
  });
  RawMesh mesh;
  mesh.colors_encoded = true;
  const std::size_t position_column = column_of(header.elements[1], "packed_position");
  const std::size_t color_column = column_of(header.elements[1], "packed_color");
  read_records<std::uint32_t>(
      reader, header.elements[1], PlyType::uint32, [&](const std::vector<std::uint32_t>& record) {
        const std::size_t number = mesh.vertices.positions.size() / splats_per_chunk;
        if (number >= chunks.size()) reader.fail("it has more splats than its chunks cover");
        const std::array<glm::vec3, 4>& chunk = chunks[number];
        const std::uint32_t place = record[position_column];
        const std::uint32_t color = record[color_column];
        const glm::vec3 share =
            glm::vec3(place >> 21, place >> 11 & 1023, place & 2047) / glm::vec3(2047, 1023, 2047);
        const glm::vec3 tint = glm::vec3(color >> 24, color >> 16 & 255, color >> 8 & 255) / 255.0F;
        mesh.vertices.positions.push_back(glm::mix(chunk[0], chunk[1], share));
        mesh.vertices.colors.emplace_back(glm::clamp(glm::mix(chunk[2], chunk[3], tint), 0.0F, 1.0F), 1);
      });
  mesh.become_point_cloud();
  return mesh;
}

}  // namespace headlight
