#include "scene/material.hpp"

#include <algorithm>
#include <cmath>

#include "scene/fields.hpp"

namespace headlight {

Material laid_over(Material under, const Material& over) {
  for_each_row(over.file_maps.value ? 0 : all_maps,
               [&](std::size_t row) { (under.*material_inputs[row].map.member).reset(); });
  for_each_field<Material>([&](const auto& field) {
    if (over.*field.member) under.*field.member = over.*field.member;
  });
  if (over.roughness) under.roughness_gloss = {};
  return under;
}

void drop_redundant_opacity_map(Material& material) {
  if (material.opacity_map && material.kd_map && material.opacity_map->path == material.kd_map->path &&
      material.kd_map->problem.empty())
    material.opacity_map.reset();
}

// A Blinn-Phong exponent of 2 / alpha^2 - 2 matches a microfacet lobe of width alpha, and glTF's alpha
// is roughness squared: Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces".

void derive_pbr_values(Material& material) {
  if (material.shininess) material.roughness.set(std::pow(2 / (material.shininess.value + 2), 0.25));
}

void derive_classic_values(Material& material) {
  // With a map the factors are only upper bounds, so assume an ordinary surface.
  const double roughness = material.roughness.value * (material.roughness_map ? 0.5 : 1);
  const double metallic = material.metallic_map ? 0 : material.metallic.value;
  const double alpha = std::max(roughness * roughness, 0.04);
  material.shininess.set(std::max(2 / (alpha * alpha) - 2, 1.0));
  material.ks.set({glm::mix(glm::dvec3(0.5), material.kd.value.value, metallic) * (1 - roughness)});
}

}  // namespace headlight
