#include "render/world/framing.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <utility>

namespace headlight {
namespace {

/// The two vertices that opposite edges of the frame touch first as they close in. Each has its place across
/// the picture in x, and its distance towards the eye in y.
struct Touch {
  glm::vec2 high{-1e30, 0};
  glm::vec2 low{1e30, 0};

  [[nodiscard]] double width() const { return high.x - low.x; }
  [[nodiscard]] double middle(double slope) const { return (high.x + low.x + slope * (high.y - low.y)) / 2; }
  [[nodiscard]] double distance(double slope) const { return (width() / slope + high.y + low.y) / 2; }
  [[nodiscard]] double slope_from(double eye) const {
    return width() / std::max(2 * eye - high.y - low.y, 1e-9);
  }
};

/// Finds the Touch of the left and right edges, and that of the top and bottom. `slopes` are the tangents of
/// the angles between their planes and the view axis. With `mirrored`, each vertex's mirror image in that
/// axis counts too, which keeps the camera's target in the middle.
std::array<Touch, 2> find_touches(std::span<const PlacedMesh> meshes, const glm::dmat4& to_local,
                                  glm::vec2 slopes, bool mirrored) {
  std::array<Touch, 2> touches{};
  glm::vec2 highest(-1e30);
  glm::vec2 lowest(1e30);
  for (const PlacedMesh& placed : meshes) {
    const glm::mat4x3 transform(glm::mat4(to_local * placed.to_world));
    for (const glm::vec3& position : placed.mesh->vertices.positions) {
      const glm::vec3 p = transform * glm::vec4(position, 1);
      for (int axis = 0; axis < 2; ++axis) {
        const float lean = slopes[axis] * p.z;
        if (p[axis] + lean > highest[axis])
          std::tie(highest[axis], touches[axis].high) = std::pair(p[axis] + lean, glm::vec2(p[axis], p.z));
        if (p[axis] - lean < lowest[axis])
          std::tie(lowest[axis], touches[axis].low) = std::pair(p[axis] - lean, glm::vec2(p[axis], p.z));
      }
    }
  }
  for (int axis = 0; mirrored && axis < 2; ++axis) {
    Touch& touch = touches[axis];
    if (-lowest[axis] > highest[axis]) touch.high = touch.low * glm::vec2(-1, 1);
    touch.low = touch.high * glm::vec2(-1, 1);
  }
  return touches;
}

}  // namespace

View frame_view(const Camera& camera, std::span<const PlacedMesh> framed, const Sphere& bounds,
                const Sphere& everything, glm::ivec2 size) {
  View view = fit_view(camera, bounds, everything, size);
  if (camera.fit == Fit::sphere || camera.position || camera.pose || camera.intrinsics) return view;
  // Local space has the camera's axes, its target at the origin, and the bounds' radius as its unit.
  glm::dmat4 to_world = glm::scale(view.camera_to_world, glm::dvec3(bounds.radius));
  to_world[3] = glm::dvec4(camera.target.value_or(bounds.centre), 1);
  const glm::dmat4 to_local = glm::inverse(to_world);
  const glm::dvec2 room = glm::dvec2(size) * (0.5 - camera.margin);
  glm::dvec2 slopes = view.orthographic ? glm::dvec2(0) : room * camera.zoom / view.focal;
  std::array<Touch, 2> touches = find_touches(framed, to_local, slopes, camera.target.has_value());
  if (std::max(touches[0].width(), touches[1].width()) < 1e-4) return view;  // a dot, or a line seen end on

  double distance = (to_local * view.camera_to_world)[3].z;
  if (!view.orthographic) {
    distance = std::max(touches[0].distance(slopes.x), touches[1].distance(slopes.y));
    // The other pair of edges closes in until it touches too, which centres that axis. It takes a few steps.
    for (int step = 0; step < 8; ++step) {
      const glm::dvec2 before =
          std::exchange(slopes, {touches[0].slope_from(distance), touches[1].slope_from(distance)});
      if (glm::distance(before, slopes) < 0.03 * glm::length(slopes)) break;
      touches = find_touches(framed, to_local, slopes, camera.target.has_value());
    }
  } else if (!camera.height) {
    const double share = std::max(touches[0].width() / room.x, touches[1].width() / room.y);
    view.focal = glm::dvec2(2 * camera.zoom / (share * bounds.radius));
  }
  view.camera_to_world[3] =
      to_world * glm::dvec4(touches[0].middle(slopes.x), touches[1].middle(slopes.y), distance, 1);
  fit_clipping(view, camera, everything);
  return view;
}

}  // namespace headlight
