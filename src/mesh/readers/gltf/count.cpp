// Counting a glTF scene's geometry before any accessor is read.
#include "mesh/readers/gltf/gltf_file.hpp"

namespace headlight {
namespace {

constexpr std::size_t triangles_mode = 4;

/// The count of the longest of the accessors that `attributes` names.
double most_elements(const GltfFile& gltf, const JsonView& attributes) {
  std::size_t most = 0;
  for (const auto& attribute : attributes.members())
    most = std::max(most, gltf.element_count(attribute.second));
  return static_cast<double>(most);
}

/// What one placing of the mesh draws. Adds what reading it takes to `vertices_to_read`.
GeometryCount count_mesh(const GltfFile& gltf, const JsonView& mesh, double& vertices_to_read) {
  GeometryCount count;
  for (const JsonView& primitive : mesh["primitives"].items()) {
    const double vertices = most_elements(gltf, primitive["attributes"]);
    const JsonView indices = primitive["indices"];
    const double corners = indices ? static_cast<double>(gltf.element_count(indices)) : vertices;
    if (const std::size_t mode = primitive["mode"].whole(triangles_mode); mode < triangles_mode) {
      count.vertices += corners;
    } else {
      count.triangles += mode == triangles_mode ? std::floor(corners / 3) : std::max(corners - 2, 0.0);
    }
    ++count.instances;
    vertices_to_read += vertices;
    for (const JsonView& target : primitive["targets"].items())
      vertices_to_read += most_elements(gltf, target);
  }
  return count;
}

}  // namespace

GeometryCount count_geometry(const GltfFile& gltf) {
  std::map<std::size_t, GeometryCount> meshes;
  GeometryCount total;
  double vertices_to_read = 0;
  for (const JsonView& node : gltf.json["nodes"].items()) {
    if (!node["mesh"]) continue;
    const auto [counted, is_new] = meshes.try_emplace(node["mesh"].whole());
    if (is_new)
      counted->second = count_mesh(gltf, gltf.json["meshes"].at(node["mesh"], "mesh"), vertices_to_read);
    const double copies = most_elements(gltf, node.extension("EXT_mesh_gpu_instancing")["attributes"]);
    total.add(counted->second, std::max(copies, 1.0));
  }
  total.vertices = std::max(total.vertices, vertices_to_read);
  return total;
}

}  // namespace headlight
