// The material under one light. Lights are scaled by pi, so that a white one shows a white matte surface as white.

// A GGX lobe without its Fresnel term, times the cosine.
float mirror_lobe(vec3 n, vec3 v, vec3 l, float alpha) {
  float NoL = max(dot(n, l), 0.0);
  return D_GGX(n, unit(l + v), alpha) * V_SmithCorrelated(NoL, facing(n, v), alpha) * NoL;
}

float base_lobe(Surface surface, vec3 l) {
  float alpha = alpha_of(surface.roughness);
#ifdef HAS_ANISOTROPY
  mat3 axes = mat3(surface.t, cross(surface.n, surface.t), surface.n);
  vec2 alphas = vec2(mix(alpha, 1.0, surface.anisotropy * surface.anisotropy), alpha);
  float NoL = dot(surface.n, l);
  return NoL > 0.0 ? NoL * D_GGX_Anisotropic(unit(l + surface.v) * axes, alphas) * V_SmithCorrelated_Anisotropic(l * axes, surface.v * axes, alphas) : 0.0;
#else
  return mirror_lobe(surface.n, surface.v, l, alpha);
#endif
}

Terms shade_under_light(Surface surface, Light light) {
  float NoL = max(dot(surface.n, light.l), 0.0);
  float NoV = facing(surface.n, surface.v);
  // A light behind thin glass shines through as its mirror image would be reflected: KHR_materials_transmission.
#ifdef HAS_TRANSMISSION
  vec3 in_front = NoL > 0.0 ? light.l : reflect(light.l, surface.n);
#else
  vec3 in_front = light.l;
#endif
  vec3 h = unit(in_front + surface.v);
  float VoH = facing(surface.v, h);
  Split split = split_light(surface, surface.specular * F_Schlick(dielectric_f0(surface), VoH), F_Schlick(surface.kd, VoH));
  vec3 diffuse = (1.0 - surface.transmission) * NoL * surface.kd;
#ifdef HAS_TRANSMISSION
  float spread = alpha_of(surface.roughness * sqrt(clamp(2.0 * surface.ior - 2.0, 0.0, 1.0)));
  if (NoL == 0.0) diffuse += surface.transmission * PI * mirror_lobe(surface.n, surface.v, in_front, spread) * glass_color(surface);
#endif
  float below = min(under_sheen(surface, NoV), under_sheen(surface, NoL));
  vec3 specular = below * base_lobe(surface, light.l) * split.mirrored;
#ifdef HAS_SHEEN_COLOR
  float fibres = max(alpha_of(surface.sheen_roughness), 0.005);
  specular += surface.sheen_color * D_Charlie(dot(surface.n, h), fibres) * V_Charlie(NoL, NoV, fibres) * NoL;
#endif
  float coat = coat_share(surface);
#ifdef HAS_CLEARCOAT
  specular = mix(specular, vec3(mirror_lobe(surface.coat_n, surface.v, light.l, alpha_of(surface.clearcoat_roughness))), coat);
#endif
  return Terms(vec3(0), (1.0 - coat) * below * split.entering * diffuse * light.diffuse, PI * specular * light.specular);
}
