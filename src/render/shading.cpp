#include "render/shading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>

namespace headlight {
namespace {

/// shaders/lighting.glsl's DIRECTIONAL, POINT or SPOT. As in OpenGL, a cutoff of 180 also ends the fading.
int light_kind(const Light& light) {
  return static_cast<int>(light.type == LightType::spot && light.cutoff == 180 ? LightType::point
                                                                               : light.type);
}

/// What decides a light's code: the arguments of shaders/lighting.glsl's ADD_LIGHTS.
std::tuple<bool, int, bool, bool> traits_of(const Light* light) {
  return {!light->shadow, light_kind(*light), light->attenuation != Light{}.attenuation,
          light->ambient.value != glm::dvec3(0)};
}

/// The first few, among them all that shaders/rows.glsl carries, are written out. Of the rest, alike ones
/// share a loop, or compiling 64 would take a second.
constexpr std::size_t unrolled_lights = 4;

/// As the shaders number them. Those with shadows keep their order among themselves.
std::vector<const Light*> lights_in_rows(const Scene& scene) {
  std::vector<const Light*> lights = enabled_lights(scene);
  std::stable_sort(lights.begin() + static_cast<std::ptrdiff_t>(std::min(unrolled_lights, lights.size())),
                   lights.end(),
                   [](const Light* a, const Light* b) { return !b->shadow && traits_of(a) < traits_of(b); });
  return lights;
}

}  // namespace

std::vector<const Light*> enabled_lights(const Scene& scene) {
  std::vector<const Light*> lights;
  for (const Light& light : scene.lights) {
    if (light.enabled) lights.push_back(&light);
  }
  return lights;
}

std::string light_macros(const Scene& scene) {
  const std::vector<const Light*> lights = lights_in_rows(scene);
  std::string each;
  int shadows = 0;
  for (std::size_t first = 0, end = 1; first < lights.size(); first = end++) {
    const auto [unshadowed, kind, attenuated, has_ambient] = traits_of(lights[first]);
    while (first >= unrolled_lights && unshadowed && end < lights.size() &&
           traits_of(lights[end]) == traits_of(lights[first]))
      ++end;
    each += fmt::format(" DO({}, {}, {}, {}, {}, {})", first, end, kind, attenuated, has_ambient,
                        unshadowed ? -1 : shadows++);
  }
  return fmt::format("#define LIGHT_COUNT {}\n#define SHADOW_COUNT {}\n#define FOR_EACH_LIGHT(DO){}\n",
                     lights.size(), shadows, each);
}

glm::vec3 working_color(const Color& color, const Scene& scene) {
  if (!color.hex || !uses_srgb(scene)) return color.value;
  return glm::convertSRGBToLinear(color.value);
}

std::vector<glm::vec4> pack_lights(const Scene& scene, const View& view, double unit) {
  std::vector<glm::vec4> rows;
  for (const Light* light : lights_in_rows(scene)) {
    const glm::dmat4 to_view =
        light->space == Space::world ? glm::inverse(view.camera_to_world) : glm::dmat4(1);
    const glm::dvec3 direction = glm::normalize(glm::dmat3(to_view) * light_direction(*light));
    const glm::dvec3 place =
        light->type == LightType::directional ? -direction : transform_point(to_view, light->position) / unit;
    const auto scaled = [&](const Color& color) {
      return working_color(color, scene) * static_cast<float>(light->intensity);
    };
    const std::array<glm::vec4, light_rows> packed{
        {{place, light->exponent},
         {scaled(light->ambient), light->attenuation.x},
         {scaled(light->diffuse.value_or(light->color)), light->attenuation.y * unit},
         {scaled(light->specular.value_or(light->color)), light->attenuation.z * unit * unit},
         {direction, std::cos(glm::radians(light->cutoff))}}};
    rows.insert(rows.end(), packed.begin(), packed.end());
  }
  return rows;
}

MaterialRows pack_material(const Look& look, const Scene& scene) {
  const Material& m = look.material;
  return {{{working_color(m.kd.value, scene), m.opacity.value},
           {working_color(m.ka.value_or(m.kd.value), scene), m.shininess.value},
           {working_color(m.ks.value, scene), m.reflectivity.value},
           {working_color(m.ke.value, scene), m.unlit ? 1 : 0},
           {working_color(look.edges.value_or(Color{}), scene), m.alpha_cutoff},
           {m.metallic.value, m.roughness.value, m.normal_scale, 0}}};
}

}  // namespace headlight
