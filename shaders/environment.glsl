// The environment, along a direction in camera space. Black if the scene has none.

#include "b_spline.glsl"

// Of the point that is being lit. All of the environment's light is scaled by it.
float visible_sky_share = 1.0;

float environment_strength() { return visible_sky_share * frame_environment_intensity(); }

// The middle of the image is -Z, and its first row +Y.
vec2 equirectangular(vec3 d) {
  return vec2(0.5 + atan(d.x, -d.z + 1e-20) / (2.0 * PI), atan(length(d.xz), d.y) / PI);
}

#if defined(ENVIRONMENT_CUBE)
layout(binding = ENVIRONMENT_UNIT) uniform samplerCube u_environment;
vec3 environment_at(vec3 d) { return textureLod(u_environment, d, 0.0).rgb; }
#elif defined(ENVIRONMENT)
layout(binding = ENVIRONMENT_UNIT) uniform sampler2D u_environment;
vec3 environment_at(vec3 d) { return textureLod(u_environment, equirectangular(d), 0.0).rgb; }
#endif

#ifdef ENVIRONMENT
vec3 environment(vec3 direction) { return environment_strength() * environment_at(frame_to_environment() * direction); }
#else
vec3 environment(vec3 direction) { return vec3(0); }
#endif

// render/environment/prefilter.hpp describes the atlas. It exists only where something reads it.
#if defined(ENVIRONMENT) && (defined(MODEL_READS_ENVIRONMENT) || defined(BLURRED_BACKGROUND))
layout(binding = PREFILTERED_UNIT) uniform sampler2D u_prefiltered;

// From 0 to 1.
vec2 octahedral_place(vec3 direction) {
  vec3 d = frame_to_environment() * direction;
  d /= max(abs(d.x) + abs(d.y) + abs(d.z), 1e-30);
  return 0.5 + 0.5 * (d.xz + max(-d.y, 0.0) * (2.0 * step(0.0, d.xz) - 1.0));
}

// A level's corner and side, in texels.
vec3 atlas_cell(int level) {
  const float sharp_side = ATLAS_SIZE.x - float(FIRST_ROUGH_SIDE);
  const int halvings = findMSB(FIRST_ROUGH_SIDE / LEAST_ROUGH_SIDE) + 1;  // the levels above the least side
  int shift = clamp(level - 1, 0, halvings);
  int top = 2 * (FIRST_ROUGH_SIDE - (FIRST_ROUGH_SIDE >> shift)) + LEAST_ROUGH_SIDE * (level - 1 - shift);
  return level == 0 ? vec3(0, 0, sharp_side) : vec3(sharp_side, top, max(FIRST_ROUGH_SIDE >> shift, LEAST_ROUGH_SIDE));
}

vec3 atlas_texel(vec3 cell, vec2 texel) { return textureLod(u_prefiltered, (cell.xy + 0.5 + texel) / ATLAS_SIZE, 0.0).rgb; }

vec3 prefiltered_level(vec2 place, int level) {
  vec3 cell = atlas_cell(level);
#ifdef PASS_BACKGROUND
  float last = cell.z - 1.0;
  vec3 sum = vec3(0);
  for (int i = 0; i < 4; ++i) {
    vec3 tap = b_spline_tap(place * last, i);
    // Past an edge, an octahedral map goes on as its own mirror image.
    vec2 inside = last - abs(last - abs(tap.xy));
    sum += tap.z * atlas_texel(cell, mix(inside, last - inside, greaterThan(abs(tap.yx - 0.5 * last), vec2(0.5 * last))));
  }
  return sum;
#else
  return atlas_texel(cell, place * (cell.z - 1.0));
#endif
}

// As a surface of this roughness mirrors it. Near 0 the lobe widens with the square of the roughness.
vec3 blurred_environment(vec3 direction, float roughness) {
  vec2 place = octahedral_place(direction);
  float levels = clamp(roughness, 0.0, 1.0) * float(ROUGH_LEVELS);
  int level = min(int(levels), ROUGH_LEVELS - 1);
  float share = levels - float(level);
  return environment_strength() *
         mix(prefiltered_level(place, level), prefiltered_level(place, level + 1), level == 0 ? share * share : share);
}

// What a white matte surface with this normal reflects of it.
vec3 diffuse_environment(vec3 n) { return environment_strength() * prefiltered_level(octahedral_place(n), ROUGH_LEVELS); }
#elif defined(MODEL_READS_ENVIRONMENT)
vec3 blurred_environment(vec3 direction, float roughness) { return vec3(0); }
vec3 diffuse_environment(vec3 n) { return vec3(0); }
#endif
