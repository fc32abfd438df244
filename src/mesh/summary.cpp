#include "mesh/summary.hpp"

#include <algorithm>
#include <set>

#include "mesh/deform.hpp"
#include "mesh/topology.hpp"
#include "mesh/weld.hpp"
#include "scene/view.hpp"

namespace headlight {
namespace {

/// The meshes of one node, which a file splits by material, put together again.
struct WholePart {
  std::vector<glm::dvec3> positions;  // each once, and only those that are used
  std::size_t triangles = 0;
  bool watertight = false;
};

/// CAD exporters leave corners a rounding error apart, which every slicer closes.
bool is_watertight_when_rounded(Faces faces, std::vector<glm::vec3> positions) {
  float reach = std::numeric_limits<float>::min();
  for (const glm::vec3& position : positions)
    reach = std::max({reach, std::abs(position.x), std::abs(position.y), std::abs(position.z)});
  // The offset keeps round numbers, which are common, off the steps' borders.
  for (glm::vec3& position : positions) position = glm::floor(glm::dvec3(position) * (1e6 / reach) + 0.37);
  return move_to_sites(faces.corners, positions) && is_watertight(faces);
}

WholePart join(const RawAsset& asset, const std::vector<const Placement*>& placements,
               const std::vector<PosedNode>& nodes) {
  WholePart part;
  std::vector<glm::vec3> positions;
  Faces faces;
  std::vector<Index> loose;  // the corners of lines and points
  for (const Placement* placement : placements) {
    const RawMesh& mesh = asset.meshes[placement->mesh];
    const auto first = static_cast<Index>(positions.size());
    const std::vector<glm::vec3> own = deforms(asset, *placement)
                                           ? deformed_vertices(asset, *placement, nodes).positions
                                           : mesh.vertices.positions;
    positions.append_range(own);
    Faces moved = mesh.faces;
    for (Index& corner : moved.corners) corner += first;
    if (mesh.topology == Topology::faces) {
      faces.append(moved);
    } else {
      loose.append_range(moved.corners);
    }
    part.triangles += static_cast<std::size_t>(mesh.count().triangles);
  }
  const std::vector<Index> sites = find_sites(positions);
  const glm::dvec3 origin = asset.meshes[placements[0]->mesh].origin.value_or(glm::dvec3(0));
  std::vector<bool> used(positions.size());
  for (std::vector<Index>* corners : {&faces.corners, &loose}) {
    for (Index& corner : *corners) {
      if (!sites.empty()) corner = sites[corner];
      if (!used[corner]) part.positions.push_back(origin + glm::dvec3(positions[corner]));
      used[corner] = true;
    }
  }
  part.watertight =
      part.triangles > 0 && (is_watertight(faces) || is_watertight_when_rounded(faces, positions));
  return part;
}

/// The placements that make up each part: those that follow one another with the same group and transform.
std::vector<std::vector<const Placement*>> parts_of(const RawAsset& asset,
                                                    const std::vector<PosedNode>& nodes) {
  std::vector<std::vector<const Placement*>> parts;
  const Placement* last = nullptr;
  for (const Placement& placement : *asset.placements) {
    if (!is_visible(placement, nodes)) continue;
    const bool joins = last != nullptr && last->mesh < placement.mesh &&
                       last->first_group == placement.first_group &&
                       transform_of(*last, nodes) == transform_of(placement, nodes);
    (joins ? parts.back() : parts.emplace_back()).push_back(last = &placement);
  }
  return parts;
}

}  // namespace

MeshSummary summarise(const RawAsset& asset) {
  const std::vector<PosedNode> nodes = pose_nodes(asset.rig, nullptr, 0);
  MeshSummary summary;
  std::map<std::size_t, WholePart> rigid_parts;  // by their first mesh, since they may be placed many times
  std::set<int> materials;
  bool has_holes = false;
  for (const std::vector<const Placement*>& placements : parts_of(asset, nodes)) {
    const auto [entry, is_new] = rigid_parts.try_emplace(placements[0]->mesh);
    WholePart& part = entry->second;
    if (is_new ||
        std::ranges::any_of(placements, [&](const Placement* each) { return deforms(asset, *each); }))
      part = join(asset, placements, nodes);
    for (std::size_t i = 0; is_new && i < placements.size(); ++i) {
      for (const MaterialRun& run : asset.meshes[placements[i]->mesh].runs) materials.insert(run.material);
    }
    ++summary.parts;
    summary.triangles += part.triangles;
    summary.vertices += part.positions.size();
    has_holes = has_holes || (part.triangles > 0 && !part.watertight);
    const glm::dmat4 to_file = transform_of(*placements[0], nodes);
    for (const glm::dvec3& position : part.positions) {
      const glm::dvec3 point = transform_point(to_file, position);
      const auto [low, high] = summary.box.value_or(std::pair(point, point));
      summary.box = {glm::min(low, point), glm::max(high, point)};
    }
  }
  if (asset.rig.nodes.empty())
    summary.parts = asset.group_names.size();  // none is hidden, and one mesh may hold several
  summary.watertight = summary.triangles > 0 && !has_holes;
  for (const int material : materials) {
    if (material >= 0 && material < std::ssize(asset.materials))
      summary.materials.push_back(asset.materials[material].name);
  }
  return summary;
}

}  // namespace headlight
