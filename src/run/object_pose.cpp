#include "run/object_pose.hpp"

#include <set>

#include "mesh/choose.hpp"
#include "scene/material_inputs.hpp"

namespace headlight {

const Clip* clip_for(const Object& object, const PosableAsset& asset) {
  const bool plays = object.animation ? std::holds_alternative<FilePath>(*object.mesh)
                                      : object.time && !asset.raw.rig.clips.empty();
  return plays ? &choose_clip(asset.raw.rig, object.animation.value_or(0), asset.name) : nullptr;
}

MeshAsset pose_for(const Object& object, const PosableAsset& asset) {
  const bool is_file = std::holds_alternative<FilePath>(*object.mesh);
  const Clip* clip = clip_for(object, asset);
  MeshAsset posed = pose_asset(asset, clip, object.time.value_or(0),
                               is_file && object.variant
                                   ? &choose(asset.raw.variants, *object.variant, "variant", asset.name)
                                   : nullptr);
  if (clip != nullptr && clip->moves_more)
    posed.warnings.push_back(
        asset.name + ": its clip also changes things other than nodes, and those are left as they are");
  return posed;
}

std::vector<Map> shown_maps(const MeshAsset& asset) {
  std::set<int> materials;
  for (const Instance& instance : asset.instances) {
    for (const Part& part : instance.mesh->parts) materials.insert(part.material);
  }
  materials.erase(-1);
  std::vector<Map> maps;
  std::set<std::string> seen;
  for (const int material : materials) {
    for_each_map(asset.materials[material], [&](const Map& map) {
      if (seen.insert(map.path + map.problem).second) maps.push_back(map);
    });
  }
  return maps;
}

}  // namespace headlight
