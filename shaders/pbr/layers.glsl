// The layers of a glTF material, from the bottom: a base that scatters or lets light through, its mirror lobe, a
// sheen, and a clear coat. Each function here serves both lights and the environment. A HAS_ macro is defined only
// where a material gives that input.

// A point light on a mirror would have no size.
float alpha_of(float roughness) { return max(roughness * roughness, 0.002); }

float facing(vec3 n, vec3 v) { return min(abs(dot(n, v)), 1.0); }

// KHR_materials_ior and KHR_materials_specular, before `specular` scales it.
vec3 dielectric_f0(Surface surface) { return min(F0_between(vec3(surface.ior), 1.0) * surface.specular_color, 1.0); }

// The shares of the light that go to the mirror lobe and to the base.
struct Split {
  vec3 mirrored;
  float entering;
};

// glTF 2.0, Appendix B, given the Fresnel terms of the dielectric and the metal; with KHR_materials_iridescence.
Split split_light(Surface surface, vec3 dielectric, vec3 metal) {
#ifdef HAS_IRIDESCENCE
  float NoV = facing(surface.n, surface.v);
  float film = surface.iridescence_thickness > 0.0 ? surface.iridescence : 0.0;
  vec3 f0 = surface.specular * dielectric_f0(surface);
  dielectric = mix(dielectric, F_Iridescent(f0, NoV, surface.iridescence_ior, surface.iridescence_thickness), film);
  metal = mix(metal, F_Iridescent(surface.kd, NoV, surface.iridescence_ior, surface.iridescence_thickness), film);
#endif
  return Split(mix(dielectric, metal, surface.metallic), (1.0 - surface.metallic) * (1.0 - largest(dielectric)));
}

// Beer's law over the path in the glass: KHR_materials_volume.
vec3 glass_color(Surface surface) {
#if defined(HAS_THICKNESS) && defined(HAS_ATTENUATION_COLOR)
  float lengths = min(surface.thickness / surface.attenuation_distance, 1e6);
  return surface.kd * pow(max(surface.attenuation_color, 1e-20), vec3(lengths));
#else
  return surface.kd;
#endif
}

// The albedo scaling of KHR_materials_sheen: what the sheen leaves for the layers below, along one direction.
float under_sheen(Surface surface, float cosine) {
#ifdef HAS_SHEEN_COLOR
  return 1.0 - largest(surface.sheen_color) * lobe_albedos(cosine, surface.sheen_roughness).b;
#else
  return 1.0;
#endif
}

// The share of the light that the coat takes: KHR_materials_clearcoat.
float coat_share(Surface surface) {
#ifdef HAS_CLEARCOAT
  return surface.clearcoat * F_Schlick(vec3(0.04), facing(surface.coat_n, surface.v)).r;
#else
  return 0.0;
#endif
}
