#include "render/world/bounds.hpp"

#include <algorithm>
#include <array>

#include "render/world/framing.hpp"

namespace headlight {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Box {
  glm::dvec3 low{infinity};
  glm::dvec3 high{-infinity};

  void add(const glm::dvec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
};

/// Whether the mesh's own box and sphere carry over exactly, which spares a walk over its vertices.
bool only_moves_and_scales(const glm::dmat4& transform) {
  return glm::dmat3(transform) == glm::dmat3(transform[0].x);
}

template <class Visit>
void for_each_vertex(const PlacedMesh& placed, const Visit& visit) {
  for (const glm::vec3& position : placed.mesh->vertices.positions)
    visit(transform_point(placed.to_world, position));
}

/// The corners of the box round a mesh, under `transform`.
std::array<glm::dvec3, 8> box_corners(const Mesh& mesh, const glm::dmat4& transform) {
  std::array<glm::dvec3, 8> corners{};
  for (int i = 0; i < 8; ++i) {
    corners[i] = transform_point(
        transform, glm::dvec3(mesh.half_extent) * (2.0 * glm::dvec3(i & 1, i >> 1 & 1, i >> 2) - 1.0));
  }
  return corners;
}

}  // namespace

Sphere bounding_sphere(std::span<const PlacedMesh> meshes) {
  if (meshes.empty()) return {};
  Box box;
  for (const PlacedMesh& placed : meshes) {
    if (only_moves_and_scales(placed.to_world)) {
      for (const glm::dvec3& corner : box_corners(*placed.mesh, placed.to_world)) box.add(corner);
    } else {
      for_each_vertex(placed, [&](const glm::dvec3& point) { box.add(point); });
    }
  }
  const glm::dvec3 centre = (box.low + box.high) / 2.0;
  double square = 0;
  for (const PlacedMesh& placed : meshes) {
    if (meshes.size() == 1 && only_moves_and_scales(placed.to_world)) {
      square = std::pow(placed.mesh->radius * placed.to_world[0].x, 2);
    } else {
      for_each_vertex(placed, [&](const glm::dvec3& point) {
        square = std::max(square, glm::dot(point - centre, point - centre));
      });
    }
  }
  return {centre, square > 0 ? std::sqrt(square) : 1};
}

Sphere bounding_sphere_without(std::vector<PlacedMesh> meshes, std::size_t left_out) {
  meshes.erase(meshes.begin() + static_cast<std::ptrdiff_t>(left_out));
  return bounding_sphere(meshes);
}

void WorldBounds::update(const World& world) {
  if (world.meshes != meshes_) {
    meshes_ = world.meshes;
    all_ = bounding_sphere(meshes_);
    shadow_casters_.reset();
    fitted_.reset();
  }
  if (world.framed == framed_meshes_) return;
  framed_meshes_ = world.framed;
  fitted_.reset();
  framed_ = framed_meshes_ == meshes_ ? all_ : bounding_sphere(framed_meshes_);
}

const View& WorldBounds::view(const Scene& scene) {
  const glm::ivec2 size = frame_size(scene);
  if (!fitted_ || fitted_->camera != scene.camera || fitted_->size != size)
    fitted_ = {scene.camera, size, frame_view(scene.camera, framed_meshes_, framed_, all_, size)};
  return fitted_->view;
}

std::optional<std::size_t> find_floor(std::span<const PlacedMesh> meshes) {
  const auto flat_size = [](const PlacedMesh& placed) {
    const glm::vec3 half = placed.mesh->half_extent;
    const std::array<glm::dvec3, 8> corners = box_corners(*placed.mesh, placed.to_world);
    return std::min({half.x, half.y, half.z}) == 0 ? glm::distance(corners[0], corners[7]) : 0;
  };
  const auto floor = std::ranges::max_element(meshes, {}, flat_size);
  if (meshes.size() <= 1 || flat_size(*floor) == 0) return std::nullopt;
  return floor - meshes.begin();
}

const Sphere& WorldBounds::shadow_casters() {
  if (shadow_casters_) return *shadow_casters_;
  const std::optional<std::size_t> floor = find_floor(meshes_);
  return shadow_casters_.emplace(floor ? bounding_sphere_without(meshes_, *floor) : all_);
}

double least_depth(const PlacedMesh& placed, const glm::dmat4& world_to_view) {
  const glm::dvec4 z_row = glm::transpose(world_to_view * placed.to_world)[2];
  const double by_box = glm::dot(glm::abs(glm::dvec3(z_row)), glm::dvec3(placed.mesh->half_extent));
  const double by_sphere = glm::length(glm::dvec3(z_row)) * placed.mesh->radius;
  return -z_row.w - std::min(by_box, by_sphere);
}

BlankReason why_nothing_is_visible(const World& world, const View& view, glm::ivec2 size) {
  if (world.meshes.empty()) return {"every node that has a mesh is hidden", true};
  if (std::ranges::all_of(world.materials,
                          [](const ResolvedMaterial& each) { return each.values.opacity.value == 0; })) {
    return {"every material's opacity is 0", true};
  }
  Box in_view;
  Box on_screen;
  for (const PlacedMesh& placed : world.meshes) {
    for (const glm::dvec3& corner :
         box_corners(*placed.mesh, glm::inverse(view.camera_to_world) * placed.to_world)) {
      in_view.add(corner);
      const glm::dvec2 slope =
          glm::dvec2(corner.x, -corner.y) / (view.orthographic ? 1 : std::max(-corner.z, 1e-300));
      on_screen.add({view.principal + view.focal * slope, 0});
    }
  }
  if (in_view.low.z >= 0 && view.near >= 0)
    return {"the objects are behind the camera; check camera.position and camera.target", true};
  if (-in_view.low.z < view.near) return {"the objects are before the near plane; lower camera.near", true};
  if (-in_view.high.z > view.far) return {"the objects are beyond the far plane; raise camera.far", true};
  if (on_screen.high.x < 0 || on_screen.high.y < 0 || on_screen.low.x > size.x || on_screen.low.y > size.y) {
    return {
        "the objects are outside the field of view; check camera.target, or leave out camera.position to "
        "frame them",
        true};
  }
  const glm::dvec3 extent = on_screen.high - on_screen.low;
  if (std::max(extent.x, extent.y) < 1)
    return {"the objects are smaller than a pixel; move the camera closer, or set fit"};
  if (std::min(extent.x, extent.y) < 1)
    return {"the objects are seen edge on; set camera.elevation or camera.azimuth"};
  return {
      "the objects are seen edge on, miss the view, or have the background's colour; check the camera, "
      "lights and materials"};
}

}  // namespace headlight
