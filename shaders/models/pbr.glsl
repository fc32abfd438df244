// The metallic-roughness model of the glTF 2.0 specification, Appendix B, with lights scaled by pi.
#pragma headlight physically_based
#pragma headlight reads ka kd metallic roughness environment light.ambient light.diffuse light.specular

const float DIELECTRIC_F0 = 0.04;

// Trowbridge and Reitz 1975. 1 - NoH^2 comes from a cross product, which keeps its precision at the peak.
float D_GGX(vec3 n, vec3 h, float alpha2) {
  vec3 NxH = cross(n, h);
  float NoH = dot(n, h);
  float d = dot(NxH, NxH) + NoH * NoH * alpha2;
  return alpha2 / (PI * d * d);
}

// One direction's half of Smith's masking function, with its share of 1 / (4 NoL NoV).
float V_Smith(float cosine, float alpha2) {
  return 1.0 / (cosine + sqrt(alpha2 + (1.0 - alpha2) * cosine * cosine));
}

// Schlick 1994.
vec3 F_Schlick(vec3 f0, float VoH) {
  float x = 1.0 - VoH;
  return f0 + (1.0 - f0) * (x * x * x * x * x);
}

// The specular lobe integrated over all directions: Karis 2014, "Physically Based Shading on Mobile".
vec3 specular_albedo(vec3 f0, float roughness, float NoV) {
  vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
  vec2 scale_bias = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * NoV)) * r.x + r.y) + r.zw;
  return f0 * scale_bias.x + scale_bias.y;
}

Terms shade(Surface surface, Light light) {
  vec3 ambient = surface.ka * light.ambient;
  float dielectric = 1.0 - surface.metallic;
  vec3 f0 = mix(vec3(DIELECTRIC_F0), surface.kd, surface.metallic);
  float NoV = abs(dot(surface.n, surface.v));
  if (light.everywhere) {
    vec3 entering = 1.0 - specular_albedo(vec3(DIELECTRIC_F0), surface.roughness, NoV);
    vec3 mirrored = blurred_environment(reflect(-surface.v, surface.n), surface.roughness);
    return Terms(ambient,
                 dielectric * entering * surface.kd * diffuse_environment(surface.n),
                 specular_albedo(f0, surface.roughness, NoV) * mirrored);
  }
  vec3 h = unit(light.l + surface.v);
  float NoL = max(dot(surface.n, light.l), 0.0);
  float VoH = abs(dot(surface.v, h));
  float alpha = max(surface.roughness * surface.roughness, 0.002);  // a point light on a mirror has no size
  float lobe = D_GGX(surface.n, h, alpha * alpha) * V_Smith(NoL, alpha * alpha) * V_Smith(NoV, alpha * alpha);
  return Terms(ambient,
               dielectric * (1.0 - F_Schlick(vec3(DIELECTRIC_F0), VoH)) * surface.kd * light.diffuse * NoL,
               NoL > 0.0 ? PI * lobe * F_Schlick(f0, VoH) * light.specular * NoL : vec3(0));
}
