#include "render/likeness.hpp"

#include <algorithm>
#include <array>

#include "render/shading.hpp"

namespace headlight {
namespace {

/// Keeps what decides coverage, is sampled into the G-buffer, or chooses the shader.
void forget_values(Material& material) {
  const Material defaults;
  for (const auto member : {&Material::kd, &Material::ks, &Material::ke}) material.*member = defaults.*member;
  for (const auto member : {&Material::shininess, &Material::metallic, &Material::roughness})
    material.*member = defaults.*member;
  material.ka.reset();
  material.reflectivity.value = material.reflectivity.value > 0 ? 1 : 0;
}

/// The G-buffer holds the shadows, so where their lights are is geometry.
Light shadow_of(const Light& light) {
  Light shadow;
  shadow.type = light.type;
  shadow.space = light.space;
  shadow.position = light.position;
  shadow.direction.value = light_direction(light);
  shadow.cutoff = light.cutoff;
  return shadow;
}

void forget_lighting(Scene& scene) {
  const Scene defaults;
  scene.gamma = uses_srgb(scene) ? Gamma::srgb : Gamma::none;
  if (!uses_pbr(scene)) scene.lighting_model = defaults.lighting_model;  // pbr reads another gloss map
  scene.ambient = defaults.ambient;
  scene.term = defaults.term;
  std::vector<Light> shadows;
  for (const Light* light : enabled_lights(scene)) {
    if (light->shadow) shadows.push_back(shadow_of(*light));
  }
  scene.lights = shadows;
  for_each_material(scene, [](Material& material) { material.reflectivity = Material{}.reflectivity; });
}

/// What can_relight() will say, where that is plain without the meshes.
bool is_drawn_in_full(const Scene& scene) {
  return scene.shading_frequency == Frequency::gouraud ||
         std::any_of(scene.objects.begin(), scene.objects.end(), [&](const Object& object) {
           return object.mesh && object.material && material_of(scene, *object.material).opacity.value < 1;
         });
}

}  // namespace

Likeness likeness_of(const Scene& a, const Scene& b) {
  if (a.camera != b.camera || is_drawn_in_full(a)) return Likeness::none;
  std::array rest{a, b};
  for (Scene& scene : rest) for_each_material(scene, forget_values);
  if (rest[0] == rest[1]) return Likeness::lighting;
  for (Scene& scene : rest) forget_lighting(scene);
  return rest[0] == rest[1] ? Likeness::geometry : Likeness::none;
}

}  // namespace headlight
