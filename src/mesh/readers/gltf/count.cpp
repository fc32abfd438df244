// Counting a glTF scene's geometry before any accessor is read.
#include "mesh/readers/gltf/gltf_file.hpp"

namespace headlight {
namespace {

constexpr std::size_t triangles_mode = 4;

/// What one placing of the mesh draws. Adds what reading it takes to `vertices_to_read`.
GeometryCount count_mesh(const GltfFile& gltf, const JsonView& mesh, double& vertices_to_read) {
  const auto most_elements = [&](const JsonView& attributes) {
    std::size_t most = 0;
    for (const auto& attribute : attributes.members())
      most = std::max(most, gltf.element_count(attribute.second));
    return static_cast<double>(most);
  };
  GeometryCount count;
  for (const JsonView& primitive : mesh["primitives"].items()) {
    const double vertices = most_elements(primitive["attributes"]);
    const JsonView indices = primitive["indices"];
    const double corners = indices ? static_cast<double>(gltf.element_count(indices)) : vertices;
    if (const std::size_t mode = primitive["mode"].whole(triangles_mode); mode < triangles_mode) {
      count.vertices += corners;
    } else {
      count.triangles += mode == triangles_mode ? std::floor(corners / 3) : std::max(corners - 2, 0.0);
    }
    ++count.instances;
    vertices_to_read += vertices;
    for (const JsonView& target : primitive["targets"].items()) vertices_to_read += most_elements(target);
  }
  return count;
}

}  // namespace

GeometryCount count_geometry(const GltfFile& gltf, const std::vector<JsonView>& nodes) {
  std::map<std::size_t, GeometryCount> meshes;
  GeometryCount total;
  double vertices_to_read = 0;
  for (const JsonView& node : nodes) {
    const auto [counted, is_new] = meshes.try_emplace(node["mesh"].whole());
    if (is_new)
      counted->second = count_mesh(gltf, gltf.json["meshes"].at(node["mesh"], "mesh"), vertices_to_read);
    std::size_t copies = 1;
    for (const auto& attribute : node.extension("EXT_mesh_gpu_instancing")["attributes"].members())
      copies = std::max(copies, gltf.element_count(attribute.second));
    total.add(counted->second, static_cast<double>(copies));
  }
  total.vertices = std::max(total.vertices, vertices_to_read);
  return total;
}

}  // namespace headlight
