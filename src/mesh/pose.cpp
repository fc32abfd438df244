#include "mesh/pose.hpp"

#include "base/error.hpp"
#include "base/threads.hpp"
#include "mesh/deform.hpp"
#include "mesh/repair.hpp"
#include "scene/view.hpp"

namespace headlight {
namespace {

bool is_finite(const glm::dmat4& matrix) {
  const glm::dvec4 sizes =
      glm::abs(matrix[0]) + glm::abs(matrix[1]) + glm::abs(matrix[2]) + glm::abs(matrix[3]);
  return sizes.x + sizes.y + sizes.z + sizes.w < 1e60;
}

std::shared_ptr<const Mesh> deformed_mesh(const PosableAsset& asset, const Placement& placement,
                                          const std::vector<PosedNode>& nodes) {
  const RawMesh& rest = asset.raw.meshes[placement.mesh];
  RawMesh posed{static_cast<const RawSurface&>(rest)};
  posed.vertices = deformed_vertices(asset.raw, placement, nodes);
  if (!are_finite(posed.vertices.positions))
    throw bad_input("{}: its skin or morph targets give a position that is not finite", asset.name);
  return std::make_shared<Mesh>(prepare(std::move(posed), asset.options, asset.raw.materials.size()));
}

Camera camera_of(const FileCamera& lens, const glm::dmat4& to_file) {
  Camera camera;
  camera.pose = rigid_part(to_file);
  camera.projection = lens.orthographic ? Projection::orthographic : Projection::perspective;
  if (lens.orthographic) camera.height = lens.extent;
  if (!lens.orthographic) camera.fov = lens.extent;
  if (lens.near > 0) camera.near = lens.near;
  if (lens.far > std::max(lens.near, 0.0)) camera.far = lens.far;
  return camera;
}

}  // namespace

PosableAsset make_posable(RawAsset raw, const PrepareOptions& options, const std::string& name) {
  std::vector<GeometryCount> counts;
  counts.reserve(raw.meshes.size());
  for (const RawMesh& mesh : raw.meshes) counts.push_back(mesh.count());
  GeometryCount count;
  std::vector<bool> is_rigid(raw.meshes.size());
  std::vector<bool> is_deformed(raw.meshes.size());
  for (const Placement& placement : *raw.placements) {
    count.add(counts[placement.mesh]);
    (deforms(raw, placement) ? is_deformed : is_rigid)[placement.mesh] = true;
    if (deforms(raw, placement))  // each placement gets vertices of its own
      count.vertices += static_cast<double>(raw.meshes[placement.mesh].vertices.positions.size());
  }
  require_within_limits(count, name);
  std::vector<std::shared_ptr<const Mesh>> meshes(raw.meshes.size());
  parallel_for(meshes.size(), [&](std::size_t i) {
    if (!is_rigid[i]) return;
    RawMesh mesh = is_deformed[i] ? raw.meshes[i] : std::move(raw.meshes[i]);
    meshes[i] = std::make_shared<Mesh>(prepare(std::move(mesh), options, raw.materials.size()));
  });
  auto group_names = std::make_shared<std::vector<std::string>>(std::move(raw.group_names));
  return {name, std::move(raw), std::move(meshes), options, count, std::move(group_names)};
}

MeshAsset pose_asset(const PosableAsset& asset, const Clip* clip, double time, const Variant* variant) {
  const RawAsset& raw = asset.raw;
  const std::vector<PosedNode> nodes = pose_nodes(raw.rig, clip, time);
  MeshAsset posed{asset.name,     {}, raw.materials, raw.warnings, asset.count, asset.group_names,
                  raw.to_standard};
  if (variant != nullptr) {
    for (const auto& [usual, replacement] : variant->materials)
      posed.materials[usual] = raw.materials[replacement];
  }
  std::vector<std::pair<std::size_t, const Placement*>> to_deform;  // by index among the instances
  for (const Placement& placement : *raw.placements) {
    if (!is_visible(placement, nodes)) continue;
    const glm::dmat4 transform = raw.to_standard * transform_of(placement, nodes);
    if (!is_finite(transform)) throw bad_input("{}: a node's transform is not finite", asset.name);
    if (deforms(raw, placement)) to_deform.emplace_back(posed.instances.size(), &placement);
    posed.instances.push_back({asset.rigid_meshes[placement.mesh], transform, placement.first_group});
  }
  parallel_for(to_deform.size(), [&](std::size_t i) {
    posed.instances[to_deform[i].first].mesh = deformed_mesh(asset, *to_deform[i].second, nodes);
  });
  for (const FileLight& each : raw.rig.lights) {
    if (nodes[each.node].visible)
      posed.lights.push_back(moved(each.light, rigid_part(raw.to_standard * nodes[each.node].to_file)));
  }
  for (const FileCamera& each : raw.rig.cameras) {
    posed.cameras.push_back({each.name, std::nullopt});
    if (each.node != no_index && each.extent > 0 && (each.orthographic || each.extent < 180))
      posed.cameras.back().camera = camera_of(each, raw.to_standard * nodes[each.node].to_file);
  }
  return posed;
}

}  // namespace headlight
