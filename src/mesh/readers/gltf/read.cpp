// glTF 2 and GLB: from the scene's nodes to placed primitives.
#include <algorithm>

#include "mesh/readers/gltf/gltf_file.hpp"

namespace headlight {
namespace {

class SceneReader {
 public:
  SceneReader(const GltfFile& gltf, std::vector<UvSets> uv_sets, RawAsset& asset)
      : gltf_(gltf), uv_sets_(std::move(uv_sets)), asset_(asset) {}

  void read() {
    require_within_limits(count_geometry(gltf_), gltf_.file.path);
    asset_.rig = read_rig(gltf_);
    for (const JsonView& variant : gltf_.json.extension("KHR_materials_variants")["variants"].items())
      asset_.variants.push_back({std::string(variant["name"].text())});
    asset_.placements.emplace();
    const std::vector<JsonView> nodes = gltf_.json["nodes"].items();
    std::vector<Index> groups(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      if (!nodes[node]["mesh"]) continue;
      groups[node] = static_cast<Index>(asset_.group_names.size());
      asset_.group_names.emplace_back(
          nodes[node]["name"].text(gltf_.json["meshes"].at(nodes[node]["mesh"], "mesh")["name"].text()));
    }
    for (const Index node : parents_first(asset_.rig.nodes)) {
      if (nodes[node]["mesh"]) place_mesh(nodes[node], node, groups[node]);
    }
  }

 private:
  void place_mesh(const JsonView& node, Index node_index, Index group) {
    const JsonView primitives = gltf_.json["meshes"].at(node["mesh"], "mesh")["primitives"];
    const auto [first, is_new] = first_mesh_.try_emplace(node["mesh"].whole(), asset_.meshes.size());
    if (is_new) {
      for (const JsonView& primitive : primitives.items()) add_mesh(primitive);
    }
    const Index skin = node["skin"] ? node["skin"].index_among(asset_.rig.skins.size(), "skin") : no_index;
    if (primitives.size() == 0) return;
    for (const glm::dmat4& copy : copies_of(node)) {
      for (std::size_t mesh = first->second; mesh < first->second + primitives.size(); ++mesh)
        asset_.placements->push_back(
            {mesh, copy, node_index, asset_.meshes[mesh].influences.empty() ? no_index : skin, group});
    }
  }

  void add_mesh(const JsonView& primitive) {
    const JsonView given = primitive["material"];
    int material = given ? static_cast<int>(given.index_among(uv_sets_.size(), "material")) : -1;
    RawMesh& mesh = asset_.meshes.emplace_back(
        read_primitive(gltf_, primitive, given ? uv_sets_[material] : UvSets{0, 1}, asset_.warnings));
    const auto copy_material = [&]() -> Material& {
      asset_.materials.push_back(material >= 0 ? asset_.materials[material] : Material());
      material = static_cast<int>(asset_.materials.size() - 1);
      return asset_.materials.back();
    };
    // The specification leaves points and lines with no normals unlit. With no colour either, a scene lights
    // them.
    if (mesh.topology != Topology::faces && mesh.vertices.normals.empty() &&
        (given || !mesh.vertices.colors.empty()))
      copy_material().unlit = true;
    // Primitives that share a material may differ in its variants.
    const JsonView mappings = primitive.extension("KHR_materials_variants")["mappings"];
    if (mappings) copy_material();
    for (const JsonView& mapping : mappings.items()) {
      for (const JsonView& variant : mapping["variants"].items()) {
        // Optimisers that know nothing of variants drop their materials, and the usual look is still sound.
        if (variant.whole() < asset_.variants.size() && mapping["material"].whole() < uv_sets_.size())
          asset_.variants[variant.whole()].materials[material] =
              static_cast<int>(mapping["material"].whole());
      }
    }
    mesh.runs = {{0, material}};
  }

  /// EXT_mesh_gpu_instancing's transforms, or else just one.
  [[nodiscard]] std::vector<glm::dmat4> copies_of(const JsonView& node) const {
    const JsonView attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    const Numbers moves = gltf_.optional_accessor(attributes["TRANSLATION"]);
    const Numbers turns = gltf_.optional_accessor(attributes["ROTATION"]);
    const Numbers scales = gltf_.optional_accessor(attributes["SCALE"]);
    std::vector<glm::dmat4> copies(std::max({moves.count(), turns.count(), scales.count(), std::size_t{1}}));
    for (std::size_t i = 0; i < copies.size(); ++i) {
      Node copy;
      if (i < moves.count()) copy.translation = moves[i];
      if (i < turns.count()) copy.rotation = turns[i];
      if (i < scales.count()) copy.scale = scales[i];
      copies[i] = transform_of(copy);
    }
    return copies;
  }

  const GltfFile& gltf_;
  std::vector<UvSets> uv_sets_;  // by the file's own materials
  RawAsset& asset_;
  /// For each glTF mesh that has been read, the index of its first primitive among the asset's meshes.
  std::map<std::size_t, std::size_t> first_mesh_;
};

}  // namespace

RawAsset read_gltf(const MeshFile& file) {
  const GltfFile gltf(file);
  RawAsset asset;
  asset.unit = "meter";
  asset.warnings = unsupported_extension_warnings(gltf);
  std::vector<UvSets> uv_sets = read_materials(gltf, asset);
  if (!file.names_only) SceneReader(gltf, std::move(uv_sets), asset).read();
  return asset;
}

}  // namespace headlight
