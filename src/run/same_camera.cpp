#include "run/same_camera.hpp"

#include <utility>
#include "base/threads.hpp"
#include "mesh/outermost.hpp"
#include "mesh/prepare.hpp"
#include "render/world/bounds.hpp"
#include "run/asset_loader.hpp"

namespace headlight {
namespace {

/// Returns one mesh of a few points that has nearly the outline of all the `meshes`, or none if they are
/// empty.
std::vector<PlacedMesh> joint_outline(const std::vector<PlacedMesh>& meshes) {
  const glm::dvec3 origin = bounding_sphere(meshes).centre;
  Points points;
  for (const PlacedMesh& placed : meshes) {
    for (const glm::vec3& position : placed.mesh->vertices.positions)
      points.emplace_back(transform_point(placed.to_world, position) - origin);
  }
  glm::dmat4 to_world(1);
  to_world[3] = glm::dvec4(origin, 1);
  const std::shared_ptr<const Mesh> outline = outline_of(outermost(points), to_world);
  if (!outline) return {};
  return {{outline, outline->to_file}};
}

std::vector<PlacedMesh> outline_of_input(const Input& input, AssetLoader& loader) {
  std::vector<PlacedMesh> outlines;
  std::vector<PlacedMesh> latest;
  SharedLazy<LoadedFiles> loaded;  // held, so that the next frame finds the files in memory
  for (std::size_t frame = 0; frame < input.frames && !input.error; ++frame) {
    const Scene scene = input.scene(frame);
    loaded = loader.request(scene);
    try {
      const World world = build_world(scene, loaded->get().assets);
      if (std::exchange(latest, world.framed) == world.framed) continue;
      const glm::dmat4 to_upright(glm::transpose(upright_axes(up_of(scene.camera))));
      for (const PlacedMesh& outline : joint_outline(latest))
        outlines.push_back({outline.mesh, to_upright * outline.to_world});
    } catch (const Error&) {
      continue;
    }
  }
  return outlines;
}

}  // namespace

Plan make_framed_plan(Request request) {
  Plan plan = make_plan(std::move(request));
  if (!plan.request.same_camera) return plan;
  AssetLoader loader(plan.request.allowed_folders);
  std::vector<std::vector<PlacedMesh>> by_input(plan.inputs.size());
  parallel_for(by_input.size(),
               [&](std::size_t i) { by_input[i] = outline_of_input(plan.inputs[i], loader); });
  std::vector<PlacedMesh> all;
  for (const std::vector<PlacedMesh>& outlines : by_input) all.append_range(outlines);
  plan.all_outlines = joint_outline(all);
  plan.round_all = bounding_sphere(all);
  return plan;
}

}  // namespace headlight
