#include "mesh/deform.hpp"

#include "scene/view.hpp"

namespace headlight {
namespace {

void morph(const std::vector<MorphTarget>& targets, const std::vector<double>& weights, Vertices& vertices) {
  for (std::size_t target = 0; target < std::min(targets.size(), weights.size()); ++target) {
    const auto weight = static_cast<float>(weights[target]);
    const auto move = [&]<class Vector>(std::vector<Vector>& values, const std::vector<glm::vec3>& changes) {
      for (std::size_t i = 0; weight != 0 && i < std::min(values.size(), changes.size()); ++i)
        values[i] += Vector(glm::vec4(weight * changes[i], 0));
    };
    move(vertices.positions, targets[target].positions);
    move(vertices.normals, targets[target].normals);
    move(vertices.tangents, targets[target].tangents);
  }
}

/// Linear blend skinning. Weights are scaled to sum to 1, and a vertex that has none follows `unweighted`.
void skin(const RawMesh& mesh, const std::vector<glm::dmat4>& joints, const glm::dmat4& unweighted,
          Vertices& vertices) {
  std::vector<glm::dmat4> blends(vertices.positions.size(), glm::dmat4(0));
  for (const Influence& influence : mesh.influences)
    blends[influence.vertex] += static_cast<double>(influence.weight) * joints[influence.joint];
  for (std::size_t i = 0; i < blends.size(); ++i) {
    const glm::dmat4 blend = blends[i][3].w > 0 ? blends[i] / blends[i][3].w : unweighted;
    vertices.positions[i] = transform_point(blend, vertices.positions[i]);
    if (!vertices.normals.empty()) vertices.normals[i] = normal_matrix(blend) * vertices.normals[i];
    if (!vertices.tangents.empty())
      vertices.tangents[i] = {glm::dmat3(blend) * vertices.tangents[i], vertices.tangents[i].w};
  }
}

}  // namespace

bool deforms(const RawAsset& asset, const Placement& placement) {
  return placement.skin != no_index || !asset.meshes[placement.mesh].targets.empty();
}

Vertices deformed_vertices(const RawAsset& asset, const Placement& placement,
                           const std::vector<PosedNode>& nodes) {
  const RawMesh& mesh = asset.meshes[placement.mesh];
  Vertices vertices = mesh.vertices;
  morph(mesh.targets, nodes[placement.node].weights, vertices);
  if (placement.skin == no_index) return vertices;
  std::vector<glm::dmat4> joints;
  for (const Joint& joint : asset.rig.skins[placement.skin])
    joints.push_back(nodes[joint.node].to_file * joint.inverse_bind);
  skin(mesh, joints, nodes[placement.node].to_file, vertices);
  return vertices;
}

glm::dmat4 transform_of(const Placement& placement, const std::vector<PosedNode>& nodes) {
  const bool follows_node = placement.node != no_index && placement.skin == no_index;
  return follows_node ? nodes[placement.node].to_file * placement.transform : placement.transform;
}

bool is_visible(const Placement& placement, const std::vector<PosedNode>& nodes) {
  return placement.node == no_index || nodes[placement.node].visible;
}

}  // namespace headlight
