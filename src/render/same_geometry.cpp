// Which changes a relight can absorb.
#include "render/renderer.hpp"

namespace headlight {
namespace {

/// Keeps what decides coverage, or is sampled into the G-buffer.
Material without_values(Material material) {
  const Material defaults;
  for (const auto member : {&Material::kd, &Material::ks, &Material::ke}) material.*member = defaults.*member;
  for (const auto member :
       {&Material::shininess, &Material::reflectivity, &Material::metallic, &Material::roughness}) {
    material.*member = defaults.*member;
  }
  material.ka.reset();
  return material;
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

Scene geometry_of(const Scene& scene) {
  Scene geometry = scene;
  const Scene defaults;
  geometry.gamma = uses_srgb(scene) ? Gamma::srgb : Gamma::none;
  if (!uses_pbr(scene)) geometry.lighting_model = defaults.lighting_model;  // pbr reads another gloss map
  geometry.ambient = defaults.ambient;
  geometry.term = defaults.term;
  geometry.lights.clear();
  for (const Light* light : enabled_lights(scene)) {
    if (light->shadow) geometry.lights.push_back(shadow_of(*light));
  }
  for (auto& entry : geometry.materials) entry.second = without_values(entry.second);
  if (scene.default_material) geometry.default_material = without_values(*scene.default_material);
  for_each_object(geometry.objects, [](Object& object) {
    for (std::optional<MaterialUse>* use : {&object.material, &object.back_material}) {
      if (auto* material = *use ? std::get_if<Material>(&**use) : nullptr)
        *material = without_values(*material);
    }
  });
  return geometry;
}

}  // namespace

bool same_geometry(const Scene& a, const Scene& b) {
  return a.camera == b.camera && geometry_of(a) == geometry_of(b);
}

}  // namespace headlight
