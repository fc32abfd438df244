// Where placed meshes are, in the world and before the camera.
#pragma once

#include <span>

#include "render/world/world.hpp"

namespace headlight {

/// The smallest sphere that holds every vertex and is centred on the box round them.
Sphere bounding_sphere(std::span<const PlacedMesh> meshes);
Sphere bounding_sphere_without(std::vector<PlacedMesh> meshes, std::size_t left_out);

/// The index of the largest flat mesh. A mesh that is alone in the world is no floor.
std::optional<std::size_t> find_floor(std::span<const PlacedMesh> meshes);

/// The spheres round a world's meshes, and the view of them. Finding one may walk every vertex, so they are
/// kept until the meshes move.
class WorldBounds {
 public:
  void update(const World& world);

  [[nodiscard]] const Sphere& all() const { return all_; }
  [[nodiscard]] const Sphere& framed() const { return framed_; }

  /// Leaves out the floor, which cannot shadow itself, and should not spread a shadow map thin.
  const Sphere& shadow_casters();

  /// The scene's camera, fitted to the meshes.
  const View& view(const Scene& scene);

 private:
  struct FittedView {
    Camera camera;
    glm::ivec2 size;
    View view;
  };

  std::optional<FittedView> fitted_;
  std::vector<PlacedMesh> meshes_;
  std::vector<PlacedMesh> framed_meshes_;
  Sphere all_;
  Sphere framed_;
  std::optional<Sphere> shadow_casters_;
};

/// No vertex is nearer than this, along the view axis.
double least_depth(const PlacedMesh& placed, const glm::dmat4& world_to_view);

struct BlankReason {
  std::string text;
  bool certain = false;                // the geometry alone proves it, whatever the picture looks like
  bool should_fill_the_frame = false;  // the camera is fitted to surfaces
};

/// Why a frame would show nothing but its background.
BlankReason why_nothing_is_visible(const World& world, const View& view, glm::ivec2 size);

}  // namespace headlight
