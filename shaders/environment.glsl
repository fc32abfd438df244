// The environment, along a direction in camera space. Black if the scene has none.

uniform mat3 u_view_to_environment;

// The middle of the image is -Z, and its first row +Y.
vec2 equirectangular(vec3 d) {
  return vec2(0.5 + atan(d.x, -d.z + 1e-20) / (2.0 * PI), atan(length(d.xz), d.y) / PI);
}

#if defined(ENVIRONMENT_CUBE)
layout(binding = ENVIRONMENT_UNIT) uniform samplerCube u_environment;
vec3 environment_at(vec3 d, float level) { return textureLod(u_environment, d, level).rgb; }
#elif defined(ENVIRONMENT)
layout(binding = ENVIRONMENT_UNIT) uniform sampler2D u_environment;
vec3 environment_at(vec3 d, float level) { return textureLod(u_environment, equirectangular(d), level).rgb; }
#else
vec3 environment_at(vec3 d, float level) { return vec3(0); }
#endif

vec3 environment(vec3 direction) { return environment_at(u_view_to_environment * direction, 0.0); }

// prefilter.frag makes bands, one above the other: PREFILTERED_BANDS - 1 of rising roughness, then irradiance.
const float ROUGH_BANDS = float(PREFILTERED_BANDS - 1);

// These exist only for a model that reads the environment, because only then is it prefiltered.
#ifdef MODEL_READS_ENVIRONMENT
#ifdef ENVIRONMENT
layout(binding = PREFILTERED_UNIT) uniform sampler2D u_prefiltered;

vec3 prefiltered_band(vec3 direction, float band) {
  vec2 uv = equirectangular(u_view_to_environment * direction);
  float half_row = 0.5 / float(PREFILTERED_BAND_ROWS);
  return textureLod(u_prefiltered, vec2(uv.x, (band + clamp(uv.y, half_row, 1.0 - half_row)) / float(PREFILTERED_BANDS)), 0.0).rgb;
}
#else
vec3 prefiltered_band(vec3 direction, float band) { return vec3(0); }
#endif

// As a surface of this roughness mirrors it.
vec3 blurred_environment(vec3 direction, float roughness) {
  float place = roughness * ROUGH_BANDS;
  float band = min(floor(place), ROUGH_BANDS - 1.0);
  vec3 sharper = band == 0.0 ? environment(direction) : prefiltered_band(direction, band - 1.0);
  float share = place - band;
  return mix(sharper, prefiltered_band(direction, band), band == 0.0 ? share * share : share);
}

// What a white matte surface with this normal reflects of it.
vec3 diffuse_environment(vec3 n) { return prefiltered_band(n, ROUGH_BANDS); }
#endif
