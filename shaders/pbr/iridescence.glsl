// The Fresnel term of a thin film: Belcour and Barla 2017, in the form that KHR_materials_iridescence gives.

// The eye's response to one pair of interfering rays, as linear sRGB. `path` is their difference in nanometres. The
// response in XYZ is a sum of Gaussians in the frequency, of which X has two.
vec3 film_sensitivity(float path, vec3 shift) {
  const vec4 height = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14);
  const vec4 middle = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
  const vec4 variance = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
  const mat3 xyz_to_rgb = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
  float phase = 2e-9 * PI * min(path, 1e6);
  vec4 lobes = height * sqrt(2.0 * PI * variance) / 1.0685e-7 * cos(middle * phase + shift.xyzx) * exp(-variance * phase * phase);
  return xyz_to_rgb * (lobes.xyz + vec3(lobes.w, 0, 0));
}

// `f0` is that of what lies under the film. The film's ior is at least air's, so all light can enter it.
vec3 F_Iridescent(vec3 f0, float NoV, float ior, float thickness) {
  float cosine_inside = sqrt(max(1.0 - (1.0 - NoV * NoV) / (ior * ior), 0.0));
  vec3 root = sqrt(clamp(f0, 0.0, 0.9999));
  vec3 base_ior = (1.0 + root) / (1.0 - root);
  vec3 top = F_Schlick(F0_between(vec3(ior), 1.0), NoV);
  vec3 bottom = F_Schlick(F0_between(base_ior, ior), cosine_inside);
  vec3 shift = PI * (1.0 + vec3(lessThan(base_ior, vec3(ior))));
  vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
  vec3 from_below = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
  float path = 2.0 * ior * thickness * cosine_inside;
  vec3 first = (from_below - (1.0 - top)) * sqrt(round_trip);
  vec3 fringes = first * (film_sensitivity(path, shift) + sqrt(round_trip) * film_sensitivity(2.0 * path, 2.0 * shift));
  return clamp(top + from_below + 2.0 * fringes, 0.0, 1.0);
}
