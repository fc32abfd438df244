// The lobes are those of shaders/pbr/terms.glsl.
#include "render/environment/albedo.hpp"

#include <array>
#include <numbers>

namespace headlight {
namespace {

/// Each integral is a sum over a square grid. Half of the turn round the normal is enough, by symmetry.
constexpr int steps = 12;

float middle_of(int step) { return (static_cast<float>(step) + 0.5F) / steps; }

using Turns = std::array<glm::vec2, steps>;

/// Samples the visible normals: Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps".
glm::vec2 ggx_albedo(const glm::vec3& v, float alpha, const Turns& turns) {
  const glm::vec3 stretch(alpha, alpha, 1);
  const glm::vec3 stretched = glm::normalize(v * stretch);
  const auto smith = [&](float cosine) {
    return std::sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
  };
  glm::vec2 sum(0);
  for (int ring = 0; ring < 2 * steps; ++ring) {
    // The rings crowd towards the cap's rim, where the light is lost.
    const float t = middle_of(ring) / 2;
    const float z = t * t * (1 + stretched.z) - stretched.z;
    for (const glm::vec2& turn : turns) {
      const glm::vec3 h = glm::normalize((glm::vec3(std::sqrt(1 - z * z) * turn, z) + stretched) * stretch);
      const float v_dot_h = glm::dot(v, h);
      const float n_dot_l = std::max(2 * v_dot_h * h.z - v.z, 0.0F);
      const float x = 1 - v_dot_h;
      const float fresnel = x * x * x * x * x;
      sum += glm::vec2(1 - fresnel, fresnel) *
             (t * n_dot_l * (v.z + smith(v.z)) / (v.z * smith(n_dot_l) + n_dot_l * smith(v.z)));
    }
  }
  return sum / static_cast<float>(steps * steps);
}

float sheen_lambda(float cosine, float alpha) {
  const float t = (1 - alpha) * (1 - alpha);
  const auto fit = [&](float x) {
    return glm::mix(21.5473F, 25.3245F, t) /
               (1 + glm::mix(3.82987F, 3.32435F, t) * std::pow(x, glm::mix(0.19823F, 0.16801F, t))) +
           glm::mix(-1.97760F, -1.27393F, t) * x + glm::mix(-4.32054F, -4.85967F, t);
  };
  return std::exp(cosine < 0.5F ? fit(cosine) : 2 * fit(0.5F) - fit(1 - cosine));
}

float sheen_albedo(const glm::vec3& v, float alpha, const Turns& turns) {
  const float of_view = 1 + sheen_lambda(v.z, alpha);
  float sum = 0;
  for (int ring = 0; ring < steps; ++ring) {
    const float t = middle_of(ring);
    const float n_dot_l = t * t;
    const float weight = 2 * t / (4 * v.z * (of_view + sheen_lambda(n_dot_l, alpha)));
    for (const glm::vec2& turn : turns) {
      const glm::vec3 h = glm::vec3(std::sqrt(1 - n_dot_l * n_dot_l) * turn, n_dot_l) + v;
      sum +=
          weight * (2 + 1 / alpha) * std::pow(std::max(1 - h.z * h.z / glm::dot(h, h), 0.0F), 0.5F / alpha);
    }
  }
  return std::min(sum / (steps * steps), 1.0F);
}

FloatImage integrate() {
  Turns turns{};
  for (int i = 0; i < steps; ++i) {
    const float angle = std::numbers::pi_v<float> * middle_of(i);
    turns[i] = {std::cos(angle), std::sin(angle)};
  }
  FloatImage table{glm::ivec2(albedo_table_side)};
  for (int y = 0; y < albedo_table_side; ++y) {
    for (int x = 0; x < albedo_table_side; ++x) {
      const glm::vec2 place = glm::vec2(x, y) / (albedo_table_side - 1.0F);
      const float n_dot_v = std::max(place.x * place.x, 1e-3F);
      const glm::vec3 v(std::sqrt(1 - n_dot_v * n_dot_v), 0, n_dot_v);
      table.at(x, y) = {ggx_albedo(v, std::max(place.y * place.y, 1e-5F), turns),
                        sheen_albedo(v, std::max(place.y * place.y, 0.005F), turns)};
    }
  }
  return table;
}

}  // namespace

const FloatImage& albedo_table() {
  static const FloatImage table = integrate();
  return table;
}

}  // namespace headlight
