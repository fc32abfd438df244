// One glTF primitive: its vertices, how they are joined, its morph targets and its skin's weights.
#include <algorithm>

#include "mesh/readers/gltf/gltf_file.hpp"

namespace headlight {
namespace {

enum Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

constexpr int joint_sets = 4;  // each of four joints

/// Rewrites the strips, fans and loops of `mode` as plain lists.
void connect(std::vector<Index> list, std::size_t mode, RawMesh& mesh) {
  std::vector<Index>& corners = mesh.faces.corners;
  if (mode == points) {
    mesh.topology = Topology::points;
    corners = std::move(list);
  } else if (mode <= line_strip) {
    mesh.topology = Topology::lines;
    for (std::size_t i = 1; i < list.size(); i += mode == lines ? 2 : 1)
      corners.insert(corners.end(), {list[i - 1], list[i]});
    if (mode == line_loop && list.size() > 2) corners.insert(corners.end(), {list.back(), list[0]});
  } else if (mode == triangle_strip) {
    for (std::size_t i = 2; i < list.size(); ++i)
      corners.insert(corners.end(), {list[i - 2 + i % 2], list[i - 1 - i % 2], list[i]});
  } else if (mode == triangle_fan) {
    for (std::size_t i = 2; i < list.size(); ++i)
      corners.insert(corners.end(), {list[0], list[i - 1], list[i]});
  } else {
    corners = std::move(list);
    corners.resize(corners.size() / 3 * 3);
  }
}

Index index_of(const GltfFile& gltf, double value, std::size_t count, std::string_view things) {
  if (!(value >= 0 && value < static_cast<double>(count)))
    gltf.fail(fmt::format("index {} is out of range: there are {} {}", value, count, things));
  return static_cast<Index>(value);
}

/// The first `count` elements; none if there are no numbers.
template <class Vector>
std::vector<Vector> vectors(const Numbers& numbers, std::size_t count) {
  std::vector<Vector> values(std::min(numbers.count(), count));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = Vector(numbers[i]);
  return values;
}

/// glTF measures from the image's top left.
std::vector<glm::vec2> texture_coordinates(const Numbers& numbers, std::size_t count) {
  std::vector<glm::vec2> values = vectors<glm::vec2>(numbers, count);
  for (glm::vec2& uv : values) uv.y = 1 - uv.y;
  return values;
}

void read_deformation(const GltfFile& gltf, const JsonView& primitive, Attributes& attributes,
                      RawMesh& mesh) {
  const std::size_t count = mesh.vertices.positions.size();
  for (const JsonView& target : primitive["targets"].items()) {
    const auto changes = [&](std::string_view name) {
      const Numbers numbers = gltf.optional_accessor(target[name]);
      if (target[name] && numbers.count() < count) gltf.fail("a morph target does not match its primitive");
      return vectors<glm::vec3>(numbers, count);
    };
    mesh.targets.push_back({changes("POSITION"), changes("NORMAL"), changes("TANGENT")});
  }
  for (int set = 0; set < joint_sets; ++set) {
    const Numbers& joints = attributes[fmt::format("JOINTS_{}", set)];
    const Numbers& weights = attributes[fmt::format("WEIGHTS_{}", set)];
    for (Index vertex = 0; vertex < std::min({count, joints.count(), weights.count()}); ++vertex) {
      for (int i = 0; i < 4; ++i) {
        if (const auto weight = static_cast<float>(weights[vertex][i]); weight > 0)
          mesh.influences.push_back({vertex, index_of(gltf, joints[vertex][i], no_index, "joints"), weight});
      }
    }
  }
}

}  // namespace

RawMesh read_primitive(const GltfFile& gltf, const JsonView& primitive, const UvSets& uv_sets,
                       std::vector<std::string>& warnings) {
  const std::string uv = fmt::format("TEXCOORD_{}", uv_sets[0]);
  const std::string uv2 = fmt::format("TEXCOORD_{}", uv_sets[1]);
  std::vector<std::string> names{"indices", "POSITION", "NORMAL", "TANGENT", "COLOR_0", uv, uv2};
  for (int set = 0; set < joint_sets; ++set)
    names.insert(names.end(), {fmt::format("JOINTS_{}", set), fmt::format("WEIGHTS_{}", set)});
  Attributes attributes = gltf.attributes(primitive, names);
  RawMesh mesh;
  if (!attributes.contains("POSITION")) return mesh;
  const std::size_t count = attributes["POSITION"].count();
  for (auto& [name, numbers] : attributes) {
    if (name == "indices" || numbers.count() >= count) continue;
    warnings.push_back(
        fmt::format("{}: drawn without a {} that has fewer elements than POSITION", gltf.file.path, name));
    numbers = {};
  }
  mesh.vertices = {
      vectors<glm::vec3>(attributes["POSITION"], count), vectors<glm::vec3>(attributes["NORMAL"], count),
      texture_coordinates(attributes[uv], count),        texture_coordinates(attributes[uv2], count),
      vectors<glm::vec4>(attributes["COLOR_0"], count),  vectors<glm::vec4>(attributes["TANGENT"], count)};
  if (mesh.vertices.uv.empty()) mesh.vertices.uv = mesh.vertices.uv2;
  mesh.colors_linear = mesh.taken_as_written = true;
  if (mesh.vertices.normals.empty()) mesh.smoothing = {{0, 0}};  // the specification asks for flat normals
  read_deformation(gltf, primitive, attributes, mesh);

  const auto indices = attributes.find("indices");
  std::vector<Index> list(indices != attributes.end() ? indices->second.values.size() : count);
  for (Index i = 0; i < list.size(); ++i)
    list[i] = indices != attributes.end() ? index_of(gltf, indices->second.values[i], count, "vertices") : i;
  const std::size_t mode = primitive["mode"].whole(triangles);
  if (mode > triangle_fan) gltf.fail(fmt::format("unknown primitive mode {}", mode));
  connect(std::move(list), mode, mesh);
  return mesh;
}

}  // namespace headlight
