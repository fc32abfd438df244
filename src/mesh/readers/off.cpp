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
  const auto has = [&](std::string_view flag) { return prefix.contains(flag); };
  // Only case tells N (normals) from n (a dimension follows).
  Scanner letter = scanner;
  letter.step_back(std::min<std::size_t>(off, 1) + 3);
  const bool any_dimension = letter.word().starts_with("nOFF");
  const auto normal_flags = std::ranges::count(prefix, 'n') - (any_dimension ? 1 : 0);
  Scanner ahead = scanner;
  const bool binary = equal_ignoring_case(ahead.word(), "binary");
  if (binary) scanner.next_line();
  return {has("st"), has("c"), normal_flags > 0, has("4"), any_dimension, binary};
}

/// The numbers that end a vertex or a face: a colour, and for a vertex its texture coordinates.
struct Tail {
  std::array<float, 6> values{};
  std::size_t count = 0;
  std::size_t first_decimal = SIZE_MAX;  // the first that is written with a point or an exponent

  /// Alpha stays negative until the file's scale is known.
  [[nodiscard]] glm::vec4 color(std::size_t channels) const {
    return {values[0], values[1], values[2], channels > 3 ? values[3] : -1};
  }
};

/// TextValues and BinaryValues have the same functions, so that read_body() can take either.
struct TextValues {
  Scanner& source;
  static constexpr std::size_t least_bytes = 2;

  void next_record() const { source.find_word(); }
  [[nodiscard]] std::int64_t count() const {
    source.find_word();
    return source.integer();
  }
  [[nodiscard]] double number() const { return source.any_number(); }
  void end_header() const {
    if (!source.at_line_end()) source.integer();  // edges, which are often left out
  }
  [[nodiscard]] Tail vertex_tail(std::size_t /*expected*/) const { return face_tail(); }
  [[nodiscard]] Tail face_tail() const {
    Tail tail;
    while (!source.at_line_end()) {
      if (tail.count == tail.values.size()) source.fail("there are too many numbers on the line");
      if (Scanner(source).word().find_first_of(".eE") != std::string_view::npos)
        tail.first_decimal = std::min(tail.first_decimal, tail.count);
      tail.values[tail.count++] = static_cast<float>(source.any_number());
    }
    return tail;
  }
};

struct BinaryValues {
  ByteReader& source;
  bool faces_have_colors = true;
  static constexpr std::size_t least_bytes = 4;

  void next_record() const {}
  [[nodiscard]] std::int64_t count() const { return source.read<std::int32_t>(); }
  [[nodiscard]] double number() const { return source.read<float>(); }
  void end_header() const { source.skip(4); }
  [[nodiscard]] Tail vertex_tail(std::size_t expected) const {
    Tail tail;
    if (expected > tail.values.size()) source.fail("a colour has too many components");
    while (tail.count < expected) tail.values[tail.count++] = source.read<float>();
    return tail;
  }
  [[nodiscard]] Tail face_tail() const {
    return vertex_tail(faces_have_colors ? source.read<std::uint32_t>() : 0);
  }
};

template <class Values>
void read_vertex(const Values& values, const Dialect& dialect, std::int64_t dimension, RawMesh& mesh,
                 std::vector<bool>& is_decimal) {
  values.next_record();
  glm::dvec3 position(0);
  for (int axis = 0; axis < dimension; ++axis) position[axis] = values.number();
  if (dialect.homogeneous) position /= values.number();
  mesh.add_position(position);
  if (dialect.normal) mesh.vertices.normals.emplace_back(values.source.vector());
  const std::size_t uv_count = dialect.uv ? 2 : 0;
  const Tail tail = values.vertex_tail((dialect.color ? 4 : 0) + uv_count);
  if (tail.count < uv_count) values.source.fail("the vertex has no texture coordinates");
  const std::size_t channels = tail.count - uv_count;
  if (dialect.color) mesh.vertices.colors.push_back(channels >= 3 ? tail.color(channels) : glm::vec4(-1));
  is_decimal.resize(mesh.vertices.colors.size(), tail.first_decimal < 3);
  if (dialect.uv) mesh.vertices.uv.emplace_back(tail.values[channels], tail.values[channels + 1]);
}

/// Colours run to 1 or to 255, and only the whole file shows which. Those that are written as decimals are
/// judged apart from the whole numbers.
void scale_colors(RawMesh& mesh, const std::vector<bool>& is_decimal) {
  std::vector<glm::vec4>& colors = mesh.vertices.colors;
  std::array<glm::vec4, 2> scales{glm::vec4(1), glm::vec4(1)};  // for whole numbers, and for decimals
  for (std::size_t i = 0; i < colors.size(); ++i) {
    glm::vec4& scale = scales.at(is_decimal[i] ? 1 : 0);
    if (glm::any(glm::greaterThan(colors[i], glm::vec4(is_decimal[i] ? 2 : 1))))
      scale = {glm::vec3(255), colors[i].a > 1 ? 255 : scale.a};
  }
  mesh.colors_encoded = scales[0].r > 1 || scales[1].r > 1;
  for (std::size_t i = 0; i < colors.size(); ++i)
    colors[i] = glm::mix(colors[i] / scales.at(is_decimal[i] ? 1 : 0), glm::vec4(1),
                         glm::lessThan(colors[i], glm::vec4(0)));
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
  std::vector<bool> is_decimal;  // by colour
  for (std::size_t i = 0; i < vertex_count; ++i) read_vertex(values, dialect, dimension, mesh, is_decimal);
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
    if (tail.count >= 3 && !dialect.color) mesh.color_face(mesh.faces.count() - 1, tail.color(tail.count));
    is_decimal.resize(mesh.vertices.colors.size(), tail.first_decimal < 3);
  }
  scale_colors(mesh, is_decimal);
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
    // OpenMesh writes the low byte first, and gives its faces no colours.
    const auto first_count = [&](std::endian order) {
      return ByteReader(file.bytes, scanner.offset(), order, file.path).read<std::uint32_t>();
    };
    const bool standard = first_count(std::endian::big) <= file.bytes.size() ||
                          first_count(std::endian::little) > file.bytes.size() / 12;
    ByteReader reader(file.bytes, scanner.offset(), standard ? std::endian::big : std::endian::little,
                      file.path);
    asset.meshes.push_back(read_body(BinaryValues{reader, standard}, dialect, file));
  } else {
    asset.meshes.push_back(read_body(TextValues{scanner}, dialect, file));
    if (scanner.find_word()) scanner.fail("there is more data than the counts at the top say");
  }
  return asset;
}

}  // namespace headlight
