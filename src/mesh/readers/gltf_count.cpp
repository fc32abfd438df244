// Counting a glTF scene's geometry before any accessor is read.
#include <set>

#include "mesh/readers/gltf_data.hpp"

namespace headlight {
namespace {

struct MeshCount {
  GeometryCount placing;        // for each time that the mesh is placed
  double vertices_to_read = 0;  // for each pose that it is read in
};

MeshCount count_mesh(const GltfData& data, const tinygltf::Mesh& mesh) {
  MeshCount count;
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    double vertices = 0;
    std::optional<double> indices;
    for (const auto& [name, accessor] : primitive.attributes) {
      if (!is_drawn_attribute(name)) continue;
      const auto elements = static_cast<double>(data.element_count(accessor));
      if (name == "indices") {
        indices = elements;
      } else {
        vertices = std::max(vertices, elements);
      }
    }
    const double corners = indices.value_or(vertices);
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES) {
      count.placing.vertices += corners;
    } else {
      count.placing.triangles +=
          primitive.mode == TINYGLTF_MODE_TRIANGLES ? std::floor(corners / 3) : std::max(corners - 2, 0.0);
    }
    ++count.placing.instances;
    count.vertices_to_read += vertices;
  }
  return count;
}

double count_copies(const GltfData& data, const tinygltf::Node& node) {
  std::size_t copies = 1;
  for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
    if (const tinygltf::Value& accessor = member(instancing_attributes(node), name); accessor.IsNumber())
      copies = std::max(copies, data.element_count(integer_or(accessor, -1)));
  }
  return static_cast<double>(copies);
}

}  // namespace

GeometryCount count_geometry(const GltfData& data, const std::vector<int>& nodes) {
  std::map<int, MeshCount> meshes;
  std::set<std::tuple<int, int, std::vector<double>>> poses;  // by mesh, skin and the node's own weights
  GeometryCount total;
  double vertices_to_read = 0;
  for (const int index : nodes) {
    const tinygltf::Node& node = data.model.nodes[index];
    if (node.mesh < 0) continue;
    const tinygltf::Mesh& mesh = data.at(data.model.meshes, node.mesh, "mesh");
    const auto [counted, is_new] = meshes.try_emplace(node.mesh);
    if (is_new) counted->second = count_mesh(data, mesh);
    total.add(counted->second.placing, count_copies(data, node));
    if (poses.emplace(node.mesh, node.skin, node.weights).second)
      vertices_to_read += counted->second.vertices_to_read;
  }
  total.vertices = std::max(total.vertices, vertices_to_read);
  return total;
}

}  // namespace headlight
