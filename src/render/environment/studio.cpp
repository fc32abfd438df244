#include "render/environment/studio.hpp"

#include <array>

#include "render/environment/prefilter.hpp"

namespace headlight {
namespace {

/// A rectangle that faces the middle of the room. Angles are in degrees, as for a camera's orbit.
struct Panel {
  float azimuth;
  float elevation;
  glm::vec2 half_size;  // at a distance of 1
  float radiance;
};

/// Lights on all sides, so that a turntable has no dull view, and dark flags, which give chrome its contrast.
constexpr auto panels = std::to_array<Panel>({{-18, 38, {0.42, 0.3}, 4.6},
                                              {98, 14, {0.17, 0.5}, 2.6},
                                              {-84, 10, {0.12, 0.5}, 2.8},
                                              {185, 32, {0.5, 0.2}, 3.2},
                                              {30, 86, {0.3, 0.3}, 1.4},
                                              {138, 8, {0.2, 0.45}, 0.06},
                                              {-125, 8, {0.28, 0.45}, 0.06},
                                              {62, 12, {0.13, 0.4}, 0.1}});

/// A floor that darkens into the distance, and walls that are brightest just above it.
float room(float height) {
  const float floor = glm::mix(0.16F, 0.42F, glm::smoothstep(0.0F, 0.8F, -height));
  const float wall = glm::mix(0.62F, 0.3F, glm::smoothstep(0.0F, 0.75F, height));
  return glm::mix(floor, wall, glm::smoothstep(-0.16F, -0.08F, height));
}

/// From the room's axes to those of a panel, which lies along +Z.
glm::mat3 towards(const Panel& panel) {
  const float azimuth = glm::radians(panel.azimuth);
  const float elevation = glm::radians(panel.elevation);
  const glm::vec3 right(std::cos(azimuth), 0, -std::sin(azimuth));
  const glm::vec3 out(std::cos(elevation) * std::sin(azimuth), std::sin(elevation),
                      std::cos(elevation) * std::cos(azimuth));
  return glm::transpose(glm::mat3(right, glm::cross(out, right), out));
}

}  // namespace

Texture studio_image() {
  constexpr float soft_edge = 0.035;
  std::array<glm::mat3, panels.size()> axes{};
  for (std::size_t i = 0; i < panels.size(); ++i) axes[i] = towards(panels[i]);
  Texture image;
  image.size = {360, 180};
  for (int y = 0; y < image.size.y; ++y) {
    for (int x = 0; x < image.size.x; ++x) {
      const glm::vec3 direction = equirectangular_direction({x, y}, image.size);
      float radiance = room(direction.y);
      for (std::size_t i = 0; i < panels.size(); ++i) {
        const glm::vec3 local = axes[i] * direction;
        if (local.z < 0.7F) continue;
        const glm::vec2 inside = glm::smoothstep(-soft_edge, soft_edge,
                                                 panels[i].half_size - glm::abs(glm::vec2(local)) / local.z);
        radiance = glm::mix(radiance, panels[i].radiance, inside.x * inside.y);
      }
      image.radiance.emplace_back(radiance);
    }
  }
  return image;
}

}  // namespace headlight
