// The distribution, visibility and Fresnel terms. `alpha` is the square of a roughness.

float largest(vec3 v) { return max(v.r, max(v.g, v.b)); }

// Trowbridge and Reitz 1975. 1 - NoH^2 comes from a cross product, which keeps its precision at the peak.
float D_GGX(vec3 n, vec3 h, float alpha) {
  vec3 NxH = cross(n, h);
  float NoH = dot(n, h);
  float d = dot(NxH, NxH) + NoH * NoH * alpha * alpha;
  return alpha * alpha / (PI * d * d);
}

// The height-correlated Smith function over 4 NoL NoV: Heitz 2014, as in glTF 2.0, Appendix B.
float V_SmithCorrelated(float NoL, float NoV, float alpha) {
  float a2 = alpha * alpha;
  return 0.5 / max(NoV * sqrt(a2 + (1.0 - a2) * NoL * NoL) + NoL * sqrt(a2 + (1.0 - a2) * NoV * NoV), 1e-9);
}

// Both, with one alpha along the tangent and another across it: KHR_materials_anisotropy. The vectors are in the
// frame of the tangent, the bitangent and the normal.
float D_GGX_Anisotropic(vec3 h, vec2 alpha) {
  vec3 stretched = h / vec3(alpha, 1);
  float d = dot(stretched, stretched);
  return 1.0 / (PI * alpha.x * alpha.y * d * d);
}

float V_SmithCorrelated_Anisotropic(vec3 l, vec3 v, vec2 alpha) {
  return 0.5 / max(abs(l.z) * length(v * vec3(alpha, 1)) + abs(v.z) * length(l * vec3(alpha, 1)), 1e-9);
}

// Schlick 1994.
vec3 F_Schlick(vec3 f0, float VoH) {
  float x = 1.0 - VoH;
  return f0 + (1.0 - f0) * (x * x * x * x * x);
}

// The reflectance head on, between two indices of refraction.
vec3 F0_between(vec3 ior, float outside) { return (ior - outside) * (ior - outside) / ((ior + outside) * (ior + outside)); }

// Conty and Kulla 2017, as in KHR_materials_sheen. render/environment/albedo.cpp integrates the same.
float D_Charlie(float NoH, float alpha) { return (2.0 + 1.0 / alpha) * power(1.0 - NoH * NoH, 0.5 / alpha) / (2.0 * PI); }

float charlie_fit(float x, float t) {
  return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * power(x, mix(0.19823, 0.16801, t))) +
         mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

float charlie_lambda(float cosine, float alpha) {
  float t = (1.0 - alpha) * (1.0 - alpha);
  float fit = charlie_fit(min(cosine, 1.0 - cosine), t);
  return exp(cosine < 0.5 ? fit : 2.0 * charlie_fit(0.5, t) - fit);
}

float V_Charlie(float NoL, float NoV, float alpha) {
  return 1.0 / max((1.0 + charlie_lambda(NoV, alpha) + charlie_lambda(NoL, alpha)) * 4.0 * NoV * NoL, 1e-6);
}

// render/environment/albedo.hpp says what the three numbers are.
layout(binding = ALBEDO_TABLE_UNIT) uniform sampler2D u_albedo_table;
vec3 lobe_albedos(float NoV, float roughness) {
  const float side = float(ALBEDO_TABLE_SIDE);
  return textureLod(u_albedo_table, (vec2(sqrt(NoV), roughness) * (side - 1.0) + 0.5) / side, 0.0).rgb;
}
