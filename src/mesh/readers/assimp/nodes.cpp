// The nodes, skins and clips of FBX, COLLADA and 3DS, and their axes and units.
#include <algorithm>

#include "base/input_file.hpp"
#include "base/text.hpp"
#include "mesh/readers/assimp/parts.hpp"
#include "mesh/readers/units.hpp"

namespace headlight {
namespace {

using NodesByName = std::map<std::string, Index>;

/// assimp 5.4 puts this in the root's transform and 5.2 does not, so it is worked out here for both.
glm::dmat4 fbx_to_standard(const FbxSettings& settings) {
  glm::dmat3 turn(0);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column)
      turn[column][row] = settings.axes[row] == column ? std::copysign(1.0, settings.signs[row]) : 0;
  }
  const double scale = settings.centimeters > 0 ? settings.centimeters : 1;
  return {scale * (glm::determinant(turn) != 0 ? turn : glm::dmat3(1))};
}

/// A name such as "Tree_LOD2" or "LOD_2", as the part before "LOD" and the number.
std::optional<std::pair<std::string, double>> level_of_detail(const std::string& name) {
  const std::string lower = lower_case(name.substr(0, name.find("_$AssimpFbx$")));
  const std::size_t at = lower.rfind("lod");
  if (at == std::string::npos || lower.find_first_not_of("_0123456789", at + 3) != std::string::npos)
    return {};
  const bool ends_a_word =
      at > 0 && std::isalpha(static_cast<unsigned char>(lower[at - 1])) != 0 && name[at] != 'L';
  if (ends_a_word) return {};  // such as "Clod2"
  const std::optional<double> level = parse_number(replaced(lower.substr(at + 3), "_", ""));
  return level ? std::optional(std::pair(lower.substr(0, at), *level)) : std::nullopt;
}

/// Of siblings that are levels of one thing, shows the finest alone.
void show_first_levels(const std::vector<AssimpNode>& sources, std::vector<Node>& nodes) {
  std::map<std::pair<Index, std::string>, std::multimap<double, Index>> families;
  for (Index node = 0; node < nodes.size(); ++node) {
    if (const auto level = level_of_detail(sources[node].name))
      families[{nodes[node].parent, level->first}].emplace(level->second, node);
  }
  for (const auto& [name, levels] : families) {
    const double finest = levels.begin()->first;
    if (finest == levels.rbegin()->first) continue;
    for (const auto& [level, node] : levels) nodes[node].visible = level == finest;
  }
}

/// Artists export one prop after another from a scene in which they are hidden, and engines show them.
void show_all_if_none(const std::vector<AssimpNode>& sources, Rig& rig) {
  const std::vector<PosedNode> posed = pose_nodes(rig, nullptr, 0);
  for (std::size_t node = 0; node < posed.size(); ++node) {
    if (posed[node].visible && !sources[node].meshes.empty()) return;
  }
  for (Node& node : rig.nodes) node.visible = true;
}

Clip read_clip(const AssimpClip& source, const NodesByName& nodes, const MeshFile& file) {
  Clip clip{source.name};
  clip.moves_more = source.morphs != 0;
  double start = std::numeric_limits<double>::infinity();
  for (const auto& [node_name, path, times, values] : source.channels) {
    const auto node = nodes.find(node_name);
    if (node == nodes.end() || times.empty()) continue;
    if (values.size() != times.size() * (path == Channel::Path::rotation ? 4 : 3) || !are_rising(times))
      return {clip.name, 0, {}, file.path + ": an animation's times do not rise"};
    clip.channels.push_back({node->second, path, Channel::Interpolation::linear, times, values});
    if (times.size() > 1) start = std::min(start, times[0]);
  }
  // A clip may be cut from the middle of a longer timeline.
  for (Channel& channel : clip.channels) {
    for (double& time : channel.times) time = std::isfinite(start) ? time - start : 0;
    clip.seconds = std::max(clip.seconds, channel.times.back());
  }
  return clip;
}

/// Returns its index, or no_index for a mesh that has no bones or has lost one.
Index add_skin(const AssimpMesh& mesh, const NodesByName& nodes, Rig& rig) {
  std::vector<Joint> joints;
  for (const AssimpBone& bone : mesh.bones) {
    const auto node = nodes.find(bone.node);
    if (node == nodes.end()) return no_index;
    joints.push_back({node->second, bone.inverse_bind});
  }
  if (joints.empty() || mesh.influences.empty()) return no_index;
  rig.skins.push_back(std::move(joints));
  return static_cast<Index>(rig.skins.size() - 1);
}

}  // namespace

void read_nodes(const AssimpScene& scene, const MeshFile& file, RawAsset& asset) {
  Rig& rig = asset.rig;
  asset.placements.emplace();
  if (scene.nodes.empty()) return;
  NodesByName by_name;
  for (const AssimpNode& source : scene.nodes) {
    if (source.parent != no_index && source.parent >= rig.nodes.size()) file.fail("its nodes form a cycle");
    by_name.emplace(source.name, rig.nodes.size());
    rig.nodes.push_back(
        {.parent = source.parent, .matrix = source.transform, .visible = source.visible != 0});
  }
  show_all_if_none(scene.nodes, rig);
  show_first_levels(scene.nodes, rig.nodes);

  const std::string extension = extension_of(file.path);
  rig.nodes[0].matrix.reset();
  asset.to_standard = extension == ".fbx" ? fbx_to_standard(scene.fbx) : scene.nodes[0].transform;
  if (extension != ".3ds")
    asset.unit = unit_name(glm::length(asset.to_standard[0]) * (extension == ".fbx" ? 0.01 : 1));

  std::vector<Index> skins;
  skins.reserve(scene.meshes.size());
  for (const AssimpMesh& mesh : scene.meshes) skins.push_back(add_skin(mesh, by_name, rig));
  for (Index node = 0; node < scene.nodes.size(); ++node) {
    if (!scene.nodes[node].meshes.empty()) asset.group_names.push_back(scene.nodes[node].name);
    for (const Index mesh : scene.nodes[node].meshes) {
      if (mesh >= skins.size()) file.fail("a node shows a mesh that does not exist");
      asset.placements->push_back(
          {mesh, glm::dmat4(1), node, skins[mesh], static_cast<Index>(asset.group_names.size() - 1)});
    }
  }
  for (const AssimpClip& clip : scene.clips) rig.clips.push_back(read_clip(clip, by_name, file));
  for (const std::string& name : scene.cameras) rig.cameras.push_back({name});
}

}  // namespace headlight
