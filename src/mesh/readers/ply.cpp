// The Stanford polygon format: its data, as text or binary of either byte order.
#include <algorithm>
#include <array>

#include "base/threads.hpp"
#include "mesh/readers/ply_header.hpp"
#include "mesh/readers/readers.hpp"

namespace headlight {
namespace {

/// Where a property's value goes in a record.
enum Slot : std::uint8_t {
  x,
  y,
  z,
  nx,
  ny,
  nz,
  u,
  v,
  red,
  green,
  blue,
  alpha,
  splat_red,
  splat_green,
  splat_blue,
  texture,
  from,
  to,
  corners,
  corner_uv,
  unused
};

Slot slot_of(const PlyProperty& property) {
  // clang-format off
  constexpr std::array<std::pair<std::string_view, Slot>, 40> names{{
      {"x", x}, {"y", y}, {"z", z}, {"nx", nx}, {"ny", ny}, {"nz", nz},
      {"normal_x", nx}, {"normal_y", ny}, {"normal_z", nz},
      {"u", u}, {"s", u}, {"texture_u", u}, {"texture_s", u}, {"v", v}, {"t", v}, {"texture_v", v}, {"texture_t", v},
      {"red", red}, {"r", red}, {"diffuse_red", red}, {"green", green}, {"g", green}, {"diffuse_green", green},
      {"blue", blue}, {"b", blue}, {"diffuse_blue", blue}, {"alpha", alpha}, {"a", alpha}, {"diffuse_alpha", alpha},
      {"f_dc_0", splat_red}, {"f_dc_1", splat_green}, {"f_dc_2", splat_blue},
      {"texnumber", texture}, {"vertex1", from}, {"vertex2", to},
      {"vertex_indices", corners}, {"vertex_index", corners}, {"vertex_list", corners},
      {"texcoord", corner_uv}, {"texcoords", corner_uv}}};
  // clang-format on
  for (const auto& [name, slot] : names) {
    if (name == property.name && (slot >= corners) == property.count_type.has_value()) return slot;
  }
  return unused;
}

double read_value(Scanner& scanner, PlyType /*type*/) {
  scanner.find_word();
  return scanner.any_number();
}

[[gnu::always_inline]] inline double read_value(ByteReader& reader, PlyType type) {
  // clang-format off
  switch (type) {
    case PlyType::float32: return reader.read<float>();
    case PlyType::float64: return reader.read<double>();
    case PlyType::int8: return reader.read<std::int8_t>();
    case PlyType::uint8: return reader.read<std::uint8_t>();
    case PlyType::int16: return reader.read<std::int16_t>();
    case PlyType::uint16: return reader.read<std::uint16_t>();
    case PlyType::int32: return reader.read<std::int32_t>();
    case PlyType::uint32: return reader.read<std::uint32_t>();
    case PlyType::int64: return static_cast<double>(reader.read<std::int64_t>());
    default: return static_cast<double>(reader.read<std::uint64_t>());
  }
  // clang-format on
}

template <class Source>
std::int64_t whole(double value, const Source& source) {
  if (!(std::abs(value) < 1e18) || static_cast<double>(static_cast<std::int64_t>(value)) != value) {
    source.fail("a count or an index is not a whole number");
  }
  return static_cast<std::int64_t>(value);
}

template <class Source>
[[gnu::always_inline]] inline std::int64_t read_integer(Source& source, PlyType type) {
  if constexpr (std::is_same_v<Source, ByteReader>) {
    if (type == PlyType::int32) return source.template read<std::int32_t>();
    if (type == PlyType::uint8) return source.template read<std::uint8_t>();
  }
  return whole(read_value(source, type), source);
}

/// Reads one element's records into a mesh.
template <class Source>
class ElementReader {
 public:
  ElementReader(Source& source, const PlyElement& element, std::size_t vertex_count, RawMesh& mesh)
      : source_(source),
        element_(element),
        vertex_count_(vertex_count),
        mesh_(mesh),
        strips_(element.name == "tristrips") {
    for (const PlyProperty& property : element.properties) {
      const Slot slot = slot_of(property);
      const bool misplaced = slot >= corners && element.name != "face" && !strips_;
      slots_.push_back(misplaced ? unused : slot);
      has_[slots_.back()] = true;
      if (slot == red) color_type_ = property.type;
    }
  }

  void read(std::vector<Index>& edges) {
    const std::size_t count = record_count();
    if (element_.name == "vertex") {
      if (count > 0 && !(has_[x] && has_[y])) source_.fail("the vertex element has no x and y");
      reserve_positions(mesh_.vertices.positions, count);
      for_each_record(count - read_bare_positions(count), [&] { add_vertex(); });
    } else if (has_[corners]) {
      mesh_.faces.corners.reserve(3 * count);
      face_colors_ = has_[red] && mesh_.vertices.colors.empty();
      if (has_[corner_uv]) mesh_.vertices.uv.clear();
      for_each_record(count - read_bare_triangles(count), [&] { strips_ ? add_strips() : add_face(); });
    } else {
      if (element_.name == "face" && count > 0)
        source_.fail("the face element has no list named vertex_indices");
      for_each_record(count, [&] {
        if (!has_[from] || !has_[to]) return;
        for (const Slot end : {from, to})
          edges.push_back(checked_index(whole(values_[end], source_), vertex_count_, source_));
      });
    }
  }

 private:
  static constexpr bool is_text = std::is_same_v<Source, Scanner>;

  [[nodiscard]] std::size_t record_count() const {
    std::size_t least_bytes = 0;
    for (const PlyProperty& property : element_.properties) {
      least_bytes += is_text ? 2 : size_of(property.count_type.value_or(property.type));
    }
    const std::string things = element_.name == "vertex" ? "vertices" : element_.name + "s";
    return least_bytes == 0 ? 0 : checked_count(element_.count, least_bytes, things, source_);
  }

  // Large binary files mostly hold nothing but float positions and triangles, which these two read several
  // times as fast. Each returns how many records it took.
  std::size_t read_bare_positions(std::size_t count) {
    if constexpr (!is_text) {
      const auto is_float = [](const PlyProperty& property) { return property.type == PlyType::float32; };
      if (slots_ == std::vector{x, y, z} && std::ranges::all_of(element_.properties, is_float)) {
        for (std::size_t i = 0; i < count; ++i) mesh_.add_position(source_.vector());
        return count;
      }
    }
    return 0;
  }

  std::size_t read_bare_triangles(std::size_t count) {
    std::size_t taken = 0;
    if constexpr (!is_text) {
      const PlyProperty& list = element_.properties[0];
      if (strips_ || slots_.size() > 1 || list.count_type != PlyType::uint8 || list.type != PlyType::int32 ||
          !mesh_.faces.ends.empty())
        return 0;
      constexpr std::size_t record_bytes = 1 + 3 * sizeof(std::int32_t);
      count = std::min(count, source_.remaining() / record_bytes);  // a cut file must not cost its full size
      std::vector<Index>& all = mesh_.faces.corners;
      all.resize(all.size() + 3 * count);
      auto next = all.end() - static_cast<std::ptrdiff_t>(3 * count);
      for (ByteReader ahead = source_; taken < count && ahead.read<std::uint8_t>() == 3; ++taken) {
        for (int i = 0; i < 3; ++i) *next++ = checked_index(ahead.read<std::int32_t>(), vertex_count_, ahead);
      }
      all.erase(next, all.end());
      source_.skip(taken * record_bytes);
    }
    return taken;
  }

  template <class Use>
  void for_each_record(std::size_t count, const Use& use) {
    for (std::size_t record = 0; record < count; ++record) {
      first_corner_ = mesh_.faces.corners.size();
      for (std::size_t i = 0; i < slots_.size(); ++i) {
        const PlyProperty& property = element_.properties[i];
        if (property.count_type) {
          read_list(property, slots_[i]);
        } else {
          values_[slots_[i]] = read_value(source_, property.type);
        }
      }
      if constexpr (is_text) {
        if (!source_.at_line_end())
          source_.fail("this line or the last does not hold the values that the header lists");
      }
      use();
    }
  }

  void read_list(const PlyProperty& property, Slot slot) {
    const std::int64_t length = read_integer(source_, *property.count_type);
    if (length < 0) source_.fail("a list has a negative length");
    if (slot == corners) {
      for (std::int64_t i = 0; i < length; ++i) {
        const std::int64_t index = read_integer(source_, property.type);
        mesh_.faces.corners.push_back(strips_ && index == -1 ? no_index
                                                             : checked_index(index, vertex_count_, source_));
      }
      return;
    }
    if (slot == corner_uv) uv_list_.clear();
    for (std::int64_t i = 0; i < length; ++i) {
      const double value = read_value(source_, property.type);
      if (slot == corner_uv) uv_list_.push_back(value);
    }
  }

  [[nodiscard]] bool has_whole_colors() const {
    return color_type_ != PlyType::float32 && color_type_ != PlyType::float64;
  }

  /// Whole numbers are taken as bytes, until scale_wide_colors() has seen them all.
  glm::vec4 color() {
    mesh_.colors_encoded = has_whole_colors();
    const glm::dvec4 given(values_[red], values_[green], values_[blue], values_[alpha]);
    const glm::vec4 scaled = given / (has_whole_colors() ? 255.0 : 1.0);
    return {glm::vec3(scaled), has_[alpha] ? scaled.a : 1};
  }

  /// A Gaussian splat's colour from its first spherical harmonic: Kerbl et al. 2023.
  glm::vec4 splat_color() {
    constexpr double first_harmonic = 0.28209479177387814;  // 1 / (2 sqrt(pi))
    mesh_.colors_encoded = true;
    const glm::dvec3 terms(values_[splat_red], values_[splat_green], values_[splat_blue]);
    return {glm::clamp(0.5 + first_harmonic * terms, 0.0, 1.0), 1};
  }

  void add_vertex() {
    mesh_.add_position({values_[x], values_[y], values_[z]});
    if (has_[nx]) mesh_.vertices.normals.emplace_back(values_[nx], values_[ny], values_[nz]);
    if (has_[u] && mesh_.indexed.uv.empty()) mesh_.vertices.uv.emplace_back(values_[u], values_[v]);
    if (has_[red] && mesh_.indexed.colors.empty()) mesh_.vertices.colors.push_back(color());
    if (!has_[red] && has_[splat_red] && mesh_.indexed.colors.empty())
      mesh_.vertices.colors.push_back(splat_color());
  }

  void add_face() {
    const std::size_t size = mesh_.faces.corners.size() - first_corner_;
    if (size < 3) return mesh_.faces.corners.resize(first_corner_);
    mesh_.faces.close_face(size);
    if (face_colors_) mesh_.color_face(mesh_.faces.count() - 1, color());
    for (std::size_t i = 0; has_[corner_uv] && i < size; ++i) {
      const bool given = 2 * i + 1 < uv_list_.size();
      mesh_.indexed.uv.push_back(given ? static_cast<Index>(mesh_.vertices.uv.size()) : no_index);
      if (given) mesh_.vertices.uv.emplace_back(uv_list_[2 * i], uv_list_[2 * i + 1]);
    }
    if (has_[texture]) {
      const auto material =
          static_cast<int>(std::clamp<std::int64_t>(whole(values_[texture], source_), -1, 1 << 30));
      if (mesh_.runs.empty() || mesh_.runs.back().material != material) {
        mesh_.runs.push_back({mesh_.faces.count() - 1, material});
      }
    }
  }

  /// Strips are separated by -1, and every second triangle of one is reversed.
  void add_strips() {
    std::vector<Index>& all = mesh_.faces.corners;
    const std::vector<Index> list(all.begin() + static_cast<std::ptrdiff_t>(first_corner_), all.end());
    all.resize(first_corner_);
    for (std::size_t i = 0, length = 0; i < list.size(); ++i) {
      length = list[i] == no_index ? 0 : length + 1;
      if (length < 3) continue;
      const std::size_t swap = 1 - length % 2;
      all.insert(all.end(), {list[i - 2 + swap], list[i - 1 - swap], list[i]});
      mesh_.faces.close_face(3);
    }
  }

  Source& source_;
  const PlyElement& element_;
  std::size_t vertex_count_;
  RawMesh& mesh_;
  bool strips_;
  bool face_colors_ = false;
  PlyType color_type_ = PlyType::uint8;
  std::vector<Slot> slots_;
  std::array<bool, unused + 1> has_{};
  std::array<double, unused + 1> values_{};
  std::size_t first_corner_ = 0;
  std::vector<double> uv_list_;
};

/// A colour of 16 bits runs to 65,535. But those that come from LAS files often hold only bytes.
void scale_wide_colors(std::vector<glm::vec4>& colors) {
  glm::vec4 largest(0);
  for (const glm::vec4& color : colors) largest = glm::max(largest, color);
  const glm::vec4 scale(glm::vec3(std::max({largest.r, largest.g, largest.b}) > 1 ? 257 : 1),
                        largest.a > 1 ? 257 : 1);
  for (glm::vec4& color : colors) color /= scale;
}

template <class Source>
RawMesh read_data(Source& source, const PlyHeader& header, const MeshFile& file) {
  std::size_t vertex_count = 0;
  for (const PlyElement& element : header.elements) {
    if (element.name == "vertex" && !element.properties.empty())
      vertex_count = static_cast<std::size_t>(element.count);
  }
  RawMesh mesh;
  mesh.origin = file.origin;
  std::vector<Index> edges;
  for (const PlyElement& element : header.elements) {
    if (element.name == "vertex" && !mesh.vertices.positions.empty())
      source.fail("there are two vertex elements");
    ElementReader(source, element, vertex_count, mesh).read(edges);
  }
  mesh.colors_encoded ? scale_wide_colors(mesh.vertices.colors) : mesh.rescale_byte_colors();
  if (mesh.faces.corners.empty()) {
    mesh.become_point_cloud();
    if (!edges.empty()) {
      mesh.topology = Topology::lines;
      mesh.faces.corners = std::move(edges);
    }
  }
  return mesh;
}

}  // namespace

RawAsset read_ply(const MeshFile& file) {
  Scanner scanner(file.bytes, file.path);
  const PlyHeader header = read_ply_header(scanner);
  RawAsset asset;
  for (const std::string& name : header.textures)
    asset.materials.emplace_back().kd_map = file.companions.find_map(file.path, name);
  if (file.names_only) return asset;
  for (const PlyElement& element : header.elements) {
    for (const PlyProperty& property : element.properties) {
      if (property.name == "f_dc_0" || property.name == "packed_color")
        asset.warnings.push_back(file.path + ": its Gaussian splats are drawn as points");
    }
  }

  if (header.byte_order) {
    ByteReader reader(file.bytes, scanner.offset(), *header.byte_order, file.path);
    asset.meshes.push_back(holds_packed_splats(header) ? read_packed_splats(reader, header)
                                                       : read_data(reader, header, file));
  } else {
    asset.meshes.push_back(read_data(scanner, header, file));
    if (scanner.find_word()) scanner.fail("there is more data than the header's counts say");
  }
  if (asset.meshes[0].runs.empty()) asset.meshes[0].runs.push_back({0, 0});
  return asset;
}

}  // namespace headlight
