// The sRGB transfer function (IEC 61966-2-1), and the scene's `gamma`.

vec3 srgb_to_linear(vec3 c) {
  return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 c) {
  return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}

// OpenGL lets a driver round either way. NVIDIA's stores 0.5 as 127, and llvmpipe needs only ties settled.
#ifdef DRIVER_ROUNDS
vec3 nearest_byte(vec3 c) { return c + 1e-7; }
#else
vec3 nearest_byte(vec3 c) { return floor(c * 255.0 + 0.5) * (1.0 / 255.0); }
#endif

#ifdef SRGB
vec3 stored(vec3 c) { return nearest_byte(linear_to_srgb(clamp(c, 0.0, 1.0))); }
vec3 unstored(vec3 c) { return srgb_to_linear(c); }
#else
vec3 stored(vec3 c) { return nearest_byte(c); }
vec3 unstored(vec3 c) { return c; }
#endif
