// STL, text and binary. A facet's normal only says which side is its front.
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "base/threads.hpp"
#include "mesh/readers/readers.hpp"
#include "mesh/readers/scanner.hpp"
#include "mesh/weld.hpp"

namespace headlight {
namespace {

constexpr std::size_t header_bytes = 80;
constexpr std::size_t facet_bytes = 50;

/// STL repeats each vertex about six times. Remembering recent ones drops most repeats while they are
/// still in the cache; welding finds the rest.
class RecentVertices {
 public:
  Index add(const glm::vec3& position, std::vector<glm::vec3>& positions) {
    Index& slot = slots_[position_hash(position) % slots_.size()];
    if (slot >= positions.size() || positions[slot] != position) {
      slot = static_cast<Index>(positions.size());
      positions.push_back(position);
    }
    return slot;
  }

 private:
  std::array<Index, 8192> slots_{};
};

/// Makes a face of the last `size` corners, and reverses it if the stated normal is clearly the reverse of
/// its own. Less than that proves nothing, since some exporters write one normal for all facets.
void close_facet(RawMesh& mesh, std::size_t size, const glm::vec3& stated) {
  const std::span<Index> face = std::span(mesh.faces.corners).last(size);
  const glm::vec3 area = area_vector(face, mesh.vertices.positions);
  if (glm::dot(area, stated) < 0 && glm::dot(unit_or_zero(area), unit_or_zero(stated)) < -0.99F) {
    std::ranges::reverse(face);
  }
  mesh.faces.close_face(size);
}

RawMesh read_text(const MeshFile& file, RawAsset& asset) {
  Scanner scanner(file.bytes, file.path);
  RawMesh mesh;
  mesh.origin = file.origin;
  RecentVertices recent;
  glm::vec3 normal(0);
  std::size_t corners = 0;
  bool in_solid = false;
  while (scanner.find_word()) {
    const std::string_view word = scanner.word();
    const auto is = [&](std::string_view keyword) { return equal_ignoring_case(word, keyword); };
    if (is("vertex")) {
      mesh.faces.corners.push_back(recent.add(mesh.from_origin(scanner.vector()), mesh.vertices.positions));
      ++corners;
    } else if (is("normal")) {
      normal = scanner.vector();
    } else if (is("endloop") || is("endfacet") || is("end") || is("endsolid") || is("solid")) {
      if (corners == 1 || corners == 2) scanner.fail("a facet needs three vertices");
      if (corners > 0) close_facet(mesh, std::exchange(corners, 0), std::exchange(normal, glm::vec3(0)));
      const bool ends_solid = is("endsolid") || (is("end") && equal_ignoring_case(scanner.word(), "solid"));
      in_solid = !ends_solid;
      if (ends_solid) scanner.rest_of_line();
      if (!is("solid")) continue;
      mesh.runs.push_back({mesh.faces.count(), -1, static_cast<Index>(asset.group_names.size())});
      asset.group_names.emplace_back(scanner.rest_of_line());
    } else if (is("color")) {
      scanner.rest_of_line();
    } else if (!is("facet") && !is("outer") && !is("loop")) {
      scanner.step_back(word.size());
      scanner.fail_expecting("an STL keyword");
    }
  }
  if (in_solid || corners > 0) scanner.fail("the file ends before \"endsolid\"; is it truncated?");
  return mesh;
}

/// A facet's colour has five bits a channel. VisCAM and SolidView set the top bit of a coloured facet, and
/// put blue lowest. Materialise Magics clears it and puts red lowest, and gives the other facets the colour
/// after COLOR= in the header. MeshLab writes a header like that of Magics, with a colour that stands for
/// none, but sets the bit.
void read_facet_colors(const MeshFile& file, std::size_t count, RawMesh& mesh) {
  constexpr std::string_view mark = "COLOR=";
  const std::size_t at = file.bytes.substr(0, header_bytes - 3).find(mark);
  const bool red_lowest = at != std::string_view::npos;
  const std::string_view stated = red_lowest ? file.bytes.substr(at + mark.size()) : "";
  const bool magics = red_lowest && !stated.starts_with("\x7F\x7F\x7F MATERIAL=");
  const auto byte = [&](int i) { return static_cast<float>(static_cast<std::uint8_t>(stated[i])) / 255; };
  ByteReader reader(file.bytes, header_bytes + 4, std::endian::little, file.path);
  for (std::size_t facet = 0; facet < count; ++facet) {
    reader.skip(facet_bytes - 2);
    const auto bits = reader.read<std::uint16_t>();
    const bool has_own = (bits >> 15 == 1) != magics && bits != 0;
    if (!has_own && !magics) continue;
    const glm::vec3 color = has_own ? glm::vec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.0F
                                    : glm::vec3(byte(0), byte(1), byte(2));
    mesh.colors_encoded = true;
    mesh.color_face(facet, glm::vec4(red_lowest ? color : glm::vec3(color.b, color.g, color.r), 1));
  }
}

RawMesh read_facets(ByteReader reader, std::size_t count) {
  RawMesh part;
  RecentVertices recent;
  part.faces.corners.reserve(3 * count);
  part.vertices.positions.reserve(count);
  for (std::size_t facet = 0; facet < count; ++facet) {
    const glm::vec3 normal = reader.vector();
    for (int corner = 0; corner < 3; ++corner) {
      part.faces.corners.push_back(recent.add(reader.vector(), part.vertices.positions));
    }
    close_facet(part, 3, normal);
    reader.skip(2);
  }
  return part;
}

RawMesh read_binary(const MeshFile& file, RawAsset& asset) {
  ByteReader reader(file.bytes, 0, std::endian::little, file.path);
  reader.skip(header_bytes);
  auto stated = static_cast<std::int64_t>(reader.read<std::uint32_t>());
  // A writer that streams its facets may never come back to fill in the count.
  if (const auto held = static_cast<std::int64_t>(reader.remaining() / facet_bytes);
      stated < held && (stated == 0 || reader.remaining() % facet_bytes == 0)) {
    asset.warnings.push_back(fmt::format(
        "{}: its header counts {} triangles, but it holds {}, which are all drawn", file.path, stated, held));
    stated = held;
  }
  const std::size_t count = checked_count(stated, facet_bytes, "triangles", reader);

  constexpr std::size_t facets_per_part = 65536;
  std::vector<RawMesh> parts(count / facets_per_part + 1);
  parallel_ranges(count, facets_per_part, [&](std::size_t first, std::size_t end) {
    ByteReader own = reader;
    own.skip(first * facet_bytes);
    parts[first / facets_per_part] = read_facets(own, end - first);
  });

  RawMesh mesh = std::move(parts[0]);
  std::vector<glm::vec3>& positions = mesh.vertices.positions;
  mesh.faces.corners.reserve(3 * count);
  positions.reserve(count);
  for (RawMesh& part : std::span(parts).subspan(1)) {
    for (Index& corner : part.faces.corners) corner += static_cast<Index>(positions.size());
    mesh.faces.append(part.faces);
    positions.append_range(part.vertices.positions);
  }
  read_facet_colors(file, count, mesh);
  return mesh;
}

/// Many binary files start with "solid" too. But any count below 2^24 has a zero byte, and text has none.
bool is_text(std::string_view bytes) {
  // UTF-16 counts as text, so that the scanner refuses it and says why.
  if (bytes.starts_with("\xFF\xFEs") || bytes.starts_with("\xFF\xFES")) return true;
  const std::string_view start = bytes.substr(0, header_bytes + 4);
  return std::ranges::none_of(start, [](unsigned char c) { return c < '\t'; });
}

}  // namespace

RawAsset read_stl(const MeshFile& file) {
  RawAsset asset;
  if (file.names_only) return asset;
  asset.meshes.push_back(is_text(file.bytes) ? read_text(file, asset) : read_binary(file, asset));
  return asset;
}

}  // namespace headlight
