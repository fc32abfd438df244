// The material of glTF 2.0 and its extensions. The files of pbr/ build on each other in this order.
#pragma headlight physically_based
#pragma headlight transmits
#pragma headlight reads ka kd metallic roughness occlusion environment light.ambient light.diffuse light.specular
#pragma headlight reads ior specular specular_color clearcoat clearcoat_roughness sheen_color sheen_roughness
#pragma headlight reads transmission thickness attenuation_color attenuation_distance
#pragma headlight reads iridescence iridescence_ior iridescence_thickness anisotropy anisotropy_rotation
#include "pbr/terms.glsl"
#include "pbr/iridescence.glsl"
#include "pbr/layers.glsl"
#include "pbr/direct.glsl"
#include "pbr/indirect.glsl"

Terms with_ambient(Terms terms, Surface surface, Light light) {
  terms.ambient = surface.occlusion * (1.0 - surface.transmission * (1.0 - surface.metallic)) * surface.ka * light.ambient;
  return terms;
}

#define PBR_EVERYWHERE(surface, light) with_ambient(shade_under_environment(surface), surface, light)
#define PBR_ONE_LIGHT(surface, light) with_ambient(shade_under_light(surface, light), surface, light)

Terms shade(Surface surface, Light light) {
  return light.everywhere ? PBR_EVERYWHERE(surface, light) : PBR_ONE_LIGHT(surface, light);
}
