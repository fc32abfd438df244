// Geomview's Object File Format: [ST][C][N][4][n]OFF, text or binary.
#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "mesh/readers/readers.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

struct Dialect {
  bool uv = false;
  bool color = false;
  bool normal = false;
  bool homogeneous = false;
  bool any_dimension = false;
  bool binary = false;
};

/// The keyword is optional, and ModelNet glues the first count to it.
Dialect read_keyword(Scanner& scanner) {
  scanner.find_word();
  const std::string word = lower_case(scanner.word());
  const std::size_t off = word.find("off");
  if (off == std::string::npos) {
    scanner.step_back(word.size());
    if (!parse_number(word)) scanner.fail_expecting("the keyword OFF");
    return {};
  }
  scanner.step_back(word.size() - off - 3);
  const std::string_view prefix = std::string_view(word).substr(0, off);
  const auto has = [&](std::string_view flag) { return prefix.find(flag) != std::string_view::npos; };
  // Only case tells N (normals) from n (a dimension follows).
  Scanner letter = scanner;
  letter.step_back(std::min<std::size_t>(off, 1) + 3);
  const bool any_dimension = letter.word().starts_with("nOFF");
  const auto normal_flags = std::count(prefix.begin(), prefix.end(), 'n') - (any_dimension ? 1 : 0);
  Scanner ahead = scanner;
  const bool binary = equal_ignoring_case(ahead.word(), "binary");
  if (binary) scanner.next_line();
  return {has("st"), has("c"), normal_flags > 0, has("4"), any_dimension, binary};
}

/// Up to six numbers: a colour, and for a vertex its texture coordinates.
struct Tail {
  std::array<float, 6> values{};
  std::size_t count = 0;

  /// Alpha stays negative until the file's scale is known.
  [[nodiscard]] glm::vec4 color(std::size_t channels) const {
    return {values[0], values[1], values[2], channels > 3 ? values[3] : -1};
  }
};

struct TextValues {
  Scanner& source;
  static constexpr std::size_t least_bytes = 2;

  void next_record() const { source.find_word(); }
  [[nodiscard]] std::int64_t count() const {
    source.find_word();
    return source.integer();
  }
  [[nodiscard]] double number() const { return source.number(); }
  [[nodiscard]] glm::vec3 normal() const { return source.normal(); }
  void end_header() const {
    if (!source.at_line_end()) source.integer();  // edges, which are often left out
  }
  [[nodiscard]] Tail vertex_tail(std::size_t /*expected*/) const { return face_tail(); }
  [[nodiscard]] Tail face_tail() const {
    Tail tail;
    while (!source.at_line_end()) {
      if (tail.count == tail.values.size()) source.fail("there are too many numbers on the line");
      tail.values[tail.count++] = static_cast<float>(source.number());
    }
    return tail;
  }
};

struct BinaryValues {
  ByteReader& source;
  static constexpr std::size_t least_bytes = 4;

  void next_record() const {}
  [[nodiscard]] std::int64_t count() const { return source.read<std::int32_t>(); }
  [[nodiscard]] double number() const { return source.read<float>(); }
  [[nodiscard]] glm::vec3 normal() const { return source.vector(); }
  void end_header() const { source.skip(4); }
  [[nodiscard]] Tail vertex_tail(std::size_t expected) const {
    Tail tail;
    if (expected > tail.values.size()) source.fail("a colour has too many components");
    while (tail.count < expected) tail.values[tail.count++] = source.read<float>();
    return tail;
  }
  [[nodiscard]] Tail face_tail() const { return vertex_tail(source.read<std::uint32_t>()); }
};

template <class Values>
void read_vertex(const Values& values, const Dialect& dialect, std::int64_t dimension, RawMesh& mesh) {
  values.next_record();
  glm::dvec3 position(0);
  for (int axis = 0; axis < dimension; ++axis) position[axis] = values.number();
  if (dialect.homogeneous) position /= values.number();
  mesh.add_position(checked_position(position, values.source));
  if (dialect.normal) mesh.vertices.normals.push_back(values.normal());
  const std::size_t uv_count = dialect.uv ? 2 : 0;
  const Tail tail = values.vertex_tail((dialect.color ? 4 : 0) + uv_count);
  if (tail.count < uv_count) values.source.fail("the vertex has no texture coordinates");
  const std::size_t channels = tail.count - uv_count;
  if (dialect.color) mesh.vertices.colors.push_back(channels >= 3 ? tail.color(channels) : glm::vec4(-1));
  if (dialect.uv) mesh.vertices.uv.emplace_back(tail.values[channels], tail.values[channels + 1]);
}

/// Colours run to 1 or to 255, and only the whole file shows which.
void scale_colors(RawMesh& mesh) {
  std::vector<glm::vec4>& colors = mesh.vertices.colors;
  mesh.colors_encoded = std::any_of(colors.begin(), colors.end(), [](const glm::vec4& color) {
    return glm::any(glm::greaterThan(color, glm::vec4(1)));
  });
  const bool alpha_to_255 =
      std::any_of(colors.begin(), colors.end(), [](const auto& color) { return color.a > 1; });
  const glm::vec4 scale(glm::vec3(mesh.colors_encoded ? 255 : 1), alpha_to_255 ? 255 : 1);
  for (glm::vec4& color : colors)
    color = glm::mix(color / scale, glm::vec4(1), glm::lessThan(color, glm::vec4(0)));
}

template <class Values>
RawMesh read_body(const Values& values, const Dialect& dialect, const MeshFile& file) {
  const std::int64_t dimension = dialect.any_dimension ? values.count() : 3;
  if (dimension != 2 && dimension != 3) values.source.fail("only 2 and 3 dimensions can be drawn");
  const std::size_t vertex_count =
      checked_count(values.count(), 2 * Values::least_bytes, "vertices", values.source);
  const std::size_t face_count =
      checked_count(values.count(), 2 * Values::least_bytes, "faces", values.source);
  values.end_header();

  RawMesh mesh;
  mesh.origin = file.origin;
  for (std::size_t i = 0; i < vertex_count; ++i) read_vertex(values, dialect, dimension, mesh);
  std::vector<Index>& corners = mesh.faces.corners;
  for (std::size_t face = 0; face < face_count; ++face) {
    const std::int64_t size = values.count();
    if (size < 0) values.source.fail("a face has a negative number of corners");
    const auto corner_count = static_cast<std::size_t>(size);
    for (std::size_t i = 0; i < corner_count; ++i) {
      corners.push_back(checked_index(values.count(), vertex_count, values.source));
    }
    const Tail tail = values.face_tail();
    if (size < 3) {
      corners.resize(corners.size() - corner_count);
      continue;
    }
    mesh.faces.close_face(corner_count);
    if (tail.count >= 3 && !dialect.color) mesh.color_last_face(tail.color(tail.count), corner_count);
  }
  scale_colors(mesh);
  if (corners.empty()) mesh.become_point_cloud();
  return mesh;
}

}  // namespace

RawAsset read_off(const MeshFile& file) {
  RawAsset asset;
  if (file.names_only) return asset;
  Scanner scanner(file.bytes, file.path);
  const Dialect dialect = read_keyword(scanner);
  if (dialect.binary) {
    ByteReader reader(file.bytes, scanner.offset(), std::endian::big, file.path);
    asset.meshes.push_back(read_body(BinaryValues{reader}, dialect, file));
  } else {
    asset.meshes.push_back(read_body(TextValues{scanner}, dialect, file));
    if (scanner.find_word()) scanner.fail("there is more data than the counts at the top say");
  }
  return asset;
}

}  // namespace headlight
