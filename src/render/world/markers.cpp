#include "render/world/markers.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "mesh/prepare.hpp"
#include "mesh/shapes.hpp"

namespace headlight {
namespace {

// In radii of the scene's bounding sphere.
constexpr double ball_radius = 0.07;
constexpr double arrow_length = 0.4;
constexpr double arrow_gap = 0.03;

/// Its tip is at the origin and its tail at Z = 1, so it points along -Z.
RawMesh make_arrow() {
  constexpr int sides = 16;
  const std::array<glm::dvec2, 5> profile{
      {{0, 0}, {0.17, 0.4}, {0.055, 0.4}, {0.055, 1}, {0, 1}}};  // radius and Z
  RawMesh arrow;
  for (Index ring = 0; ring < profile.size(); ++ring) {
    for (Index side = 0; side < sides; ++side) {
      const double angle = 2 * std::numbers::pi * side / sides;
      arrow.vertices.positions.emplace_back(profile[ring].x * glm::dvec2(std::cos(angle), std::sin(angle)),
                                            profile[ring].y);
      if (ring == 0) continue;
      const Index here = ring * sides + side;
      const Index next = ring * sides + (side + 1) % sides;
      if (profile[ring - 1].x > 0)
        arrow.faces.corners.insert(arrow.faces.corners.end(), {here - sides, next - sides, next});
      if (profile[ring].x > 0)
        arrow.faces.corners.insert(arrow.faces.corners.end(), {here - sides, next, here});
    }
  }
  return arrow;
}

std::shared_ptr<const Mesh> ready(RawMesh raw) {
  return std::make_shared<Mesh>(prepare(std::move(raw), PrepareOptions(), 0));
}

PlacedMesh place_marker(const Light& light, const Sphere& bounds, const View& view) {
  static const std::shared_ptr<const Mesh> ball = ready(make_shape(Shape::sphere, 24));
  static const std::shared_ptr<const Mesh> arrow = ready(make_arrow());
  const glm::dmat4 to_world = light.space == Space::camera ? view.camera_to_world : glm::dmat4(1);
  if (light.type != LightType::directional) {
    const glm::dmat4 place = glm::translate(glm::dmat4(1), transform_point(to_world, light.position));
    return {ball, glm::scale(place, glm::dvec3(ball_radius * bounds.radius)) * ball->to_file};
  }
  const glm::dvec3 direction = glm::dmat3(to_world) * light_direction(light);
  const glm::dmat4 place =
      look_along(bounds.centre - (1 + arrow_gap) * bounds.radius * direction, direction, {0, 1, 0});
  return {arrow, glm::scale(place, glm::dvec3(arrow_length * bounds.radius)) * arrow->to_file};
}

}  // namespace

View add_light_markers(World& world, const Scene& scene, const Sphere& bounds, View view) {
  for (const Light* light : enabled_lights(scene)) {
    if (!light->marker) continue;
    const PlacedMesh& placed = world.meshes.emplace_back(place_marker(*light, bounds, view));
    world.materials.emplace_back().values.edges = light->diffuse.value_or(light->color);
    world.primitives.push_back({.placed = world.meshes.size() - 1,
                                .part = placed.mesh->parts.data(),
                                .material = world.materials.size() - 1,
                                .side = Side::front,
                                .is_marker = true});
    const double depth = -(glm::inverse(view.camera_to_world) * placed.to_world)[3].z;
    const double reach = arrow_length * bounds.radius;
    if (!scene.camera.far) view.far = std::max(view.far, depth + reach);
    if (!scene.camera.near)
      view.near = std::min(view.near, std::max(depth - reach, view.orthographic ? 0 : view.far * 1e-6));
  }
  return view;
}

}  // namespace headlight
