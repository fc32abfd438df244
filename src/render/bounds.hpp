// Where placed meshes are, in the world and before the camera.
#pragma once

#include <array>
#include <span>

#include "render/stage.hpp"

namespace headlight {

/// About the centre of the box round every vertex, and no larger than it must be.
Sphere bounding_sphere(std::span<const Placement> placements);

/// The corners of the box round a mesh, under `transform`.
std::array<glm::dvec3, 8> box_corners(const Mesh& mesh, const glm::dmat4& transform);

/// No vertex is nearer than this, along the view axis.
double least_depth(const Placement& placement, const glm::dmat4& world_to_view);

struct Blankness {
  std::string reason;
  bool certain = false;  // the geometry alone proves it, whatever the picture looks like
};

/// Why a frame would show nothing but its background.
Blankness why_nothing_is_visible(const Stage& stage, const View& view, glm::ivec2 size);

}  // namespace headlight
