#include "run/mesh_info.hpp"

#include <set>

#include "image/decode.hpp"
#include "mesh/load.hpp"
#include "mesh/shapes.hpp"
#include "run/asset_loader.hpp"
#include "scene/material_inputs.hpp"

namespace headlight {
namespace {

void list_textures(const RawAsset& asset, MeshInfo& info) {
  std::set<std::string> seen;
  const auto add = [&](const Map& map) {
    if (!seen.insert(map.path + map.problem).second) return;
    try {
      use_image_bytes(map, [&](std::string_view bytes) { texture_size(bytes, map.path); });
      info.textures.push_back(map.path);
    } catch (const Error& error) {
      info.warnings.push_back(lost_texture_warning(info.input, error));
    }
  };
  for (const Material& material : asset.materials) for_each_map(material, add);
}

}  // namespace

MeshInfo inspect_mesh(const std::string& input, const std::vector<fs::path>& allowed_folders) {
  const std::optional<Shape> shape = shape_named(input);
  const std::string format = shape ? "shape" : is_mesh_path(input) ? extension_of(input).substr(1) : "";
  try {
    const RawAsset asset = shape ? raw_shape(*shape, std::nullopt) : read_raw_asset(input, allowed_folders);
    MeshInfo info{input, format, std::nullopt, summarise(asset), asset.unit};
    info.warnings = asset.warnings;
    list_textures(asset, info);
    for (const FileCamera& camera : asset.rig.cameras) info.cameras.push_back(camera.name);
    for (const Clip& clip : asset.rig.clips) info.animations.emplace_back(clip.name, clip.seconds);
    for (const Variant& variant : asset.variants) info.variants.push_back(variant.name);
    return info;
  } catch (...) {
    return {input, format, current_error()};
  }
}

}  // namespace headlight
