// Shadow maps, redrawn only when their light or the geometry changes.
#pragma once

#include <array>

#include "render/draws.hpp"

namespace headlight {

/// shaders/shadows.glsl follows this order.
enum class ShadowKind { parallel, cone, cube };

/// How one light sees the stage. It does not depend on the camera, unless the light does.
struct ShadowView {
  ShadowKind kind = ShadowKind::parallel;
  glm::dmat4 world_to_light{1};  // into units of the stage's radius
  double zoom = 1;
  glm::dvec2 depth_terms{0};  // depth is x * z + y for a parallel light, else x / -z
  int side = 0;               // of one face, in texels
  bool operator==(const ShadowView&) const = default;
};

class ShadowMaps {
 public:
  /// Decides each light's view. Returns the macros that the frame's shaders need.
  std::string aim(const Scene& scene, const Stage& stage, const View& view, const Sphere& bounds);

  /// Draws the maps that are out of date, binds all, and fills in the frame's uniforms.
  void update(Drawing& drawing);

  /// Call when the placements change.
  void invalidate();

 private:
  struct Slot {
    Target target;
    std::optional<ShadowView> drawn;
  };

  std::optional<Sphere> casters_;  // the only region that can throw a shadow
  std::vector<ShadowView> views_;
  std::array<Slot, 4> slots_;
  std::vector<std::tuple<double, AlphaMode, BoundMap, BoundMap>> holes_;  // what each look let through
  GlSampler comparing_;
};

}  // namespace headlight
