// The material under the environment, by the split sum: Karis 2013, "Real Shading in Unreal Engine 4".

// All that a mirror lobe reflects, with the light that bounces more than once between its facets: Fdez-Aguera 2019,
// "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting". For white it is exactly 1.
// Its Fresnel term depends on the roughness, as there and in Khronos's renderer, which brightens smooth rims.
vec3 mirror_albedo(Surface surface, vec3 f0, float weight) {
  float NoV = facing(surface.n, surface.v);
  vec2 scale_bias = lobe_albedos(NoV, surface.roughness).rg;
  vec3 fresnel = mix(f0, max(f0, 1.0 - surface.roughness), F_Schlick(vec3(0), NoV));
  vec3 once = weight * (fresnel * scale_bias.x + scale_bias.y);
  vec3 again = (1.0 - scale_bias.x - scale_bias.y) * weight * (f0 + (1.0 - f0) / 21.0);
  return once / (1.0 - again);
}

Split split_environment(Surface surface) {
  return split_light(surface, mirror_albedo(surface, dielectric_f0(surface), surface.specular),
                     mirror_albedo(surface, min(surface.kd, 1.0), 1.0));
}

// A stretched lobe mirrors like a normal that is bent along the grooves: KHR_materials_anisotropy.
vec3 mirroring_normal(Surface surface) {
#ifdef HAS_ANISOTROPY
  vec3 groove = cross(surface.n, surface.t);
  float straight = 1.0 - surface.anisotropy * (1.0 - surface.roughness);
  return unit(mix(surface.v - groove * dot(groove, surface.v), surface.n, straight * straight * straight * straight));
#else
  return surface.n;
#endif
}

Terms shade_under_environment(Surface surface) {
  Split split = split_environment(surface);
  float NoV = facing(surface.n, surface.v);
  float below = under_sheen(surface, NoV);
  vec3 gathered = diffuse_environment(surface.n);
  vec3 specular = below * split.mirrored * blurred_environment(reflect(-surface.v, mirroring_normal(surface)), surface.roughness);
#ifdef HAS_SHEEN_COLOR
  // The sheen's lobe is as wide as the sky.
  specular += surface.sheen_color * lobe_albedos(NoV, surface.sheen_roughness).b * gathered;
#endif
  float coat = coat_share(surface);
#ifdef HAS_CLEARCOAT
  specular = mix(specular, blurred_environment(reflect(-surface.v, surface.coat_n), surface.clearcoat_roughness), coat);
#endif
  vec3 diffuse = (1.0 - coat) * below * split.entering * (1.0 - surface.transmission) * surface.kd * gathered;
  return Terms(vec3(0), surface.occlusion * diffuse, surface.occlusion * specular);
}

// The share of the light from behind that passes through.
vec3 transmitted(Surface surface) {
  float below = (1.0 - coat_share(surface)) * under_sheen(surface, facing(surface.n, surface.v));
  return surface.occlusion * below * split_environment(surface).entering * surface.transmission * glass_color(surface);
}
