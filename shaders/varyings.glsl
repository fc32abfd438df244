// What mesh.vert hands to mesh.frag. VARYING is `out` in one and `in` in the other.

#ifdef FLAT
#define PER_FACE flat
flat VARYING vec3 v_centre;
#else
#define PER_FACE
#endif

VARYING vec3 v_position;
PER_FACE VARYING vec3 v_normal;

#ifdef MODEL_READS_UV
PER_FACE VARYING vec2 v_mesh_uv;
#endif
#ifdef VERTEX_COLORS
PER_FACE VARYING vec4 v_color;
#endif
#if MAP_COUNT > 0
// Each map that the draw has is a macro for its index here, such as KD_MAP.
layout(binding = FIRST_INPUT_UNIT) uniform sampler2D u_maps[MAP_COUNT];
VARYING vec2 v_uv[MAP_COUNT];
#endif
#if defined(DRIVER_PICKS_MIP_LEVELS) || !defined(FRAGMENT_SHADER)
#define TEXEL(index) texture(u_maps[index], v_uv[index])
#else
// OpenGL lets a driver approximate the mip level, and NVIDIA's is blurrier on slanted surfaces. This is llvmpipe's
// choice, so that a map looks the same on every device: the footprint of the OpenGL 4.5 specification, section 8.14.1,
// and a logarithm that is straight between powers of two.
vec4 portable_texel(sampler2D map, vec2 uv) {
  vec2 size = vec2(textureSize(map, 0));
  vec2 dx = dFdxFine(uv), dy = dFdyFine(uv);
  vec2 odd = mod(floor(gl_FragCoord.xy), 2.0);  // all of a 2 x 2 block takes the steps from its first sample
  dx = size * (dx - odd.y * dFdyFine(dx));
  dy = size * (dy - odd.x * dFdxFine(dy));
  int exponent;
  float mantissa = frexp(clamp(max(dot(dx, dx), dot(dy, dy)), 0.25, 1e30), exponent);
  return textureLod(map, uv, 0.5 * float(exponent) + mantissa - 1.0);
}
#define TEXEL(index) portable_texel(u_maps[index], v_uv[index])
#endif
#define SAMPLE_MAP(map, index) g_point.texels.map = TEXEL(index);
#if SHADOW_COUNT > 0
VARYING vec3 v_in_light[SHADOW_COUNT];  // the position, in each shadow map's space
#endif
#ifdef TANGENTS
VARYING vec4 v_tangent;
#endif
#ifdef OCCLUDED
VARYING vec3 v_sky;
#endif
#ifdef EDGES
VARYING vec3 v_outline;
#endif

#ifdef LIT_AT_VERTICES
#ifdef OCCLUDED
PER_FACE VARYING vec3 v_sky_matte, v_sky_glossy;  // what a whole sky would add to v_reflected
#endif
#if defined(HAS_FACTOR_MAPS) || SHADOW_COUNT > 0 || defined(OCCLUDED)
#define COMBINED_AT_SAMPLES
PER_FACE VARYING Reflected v_reflected;
#else
PER_FACE VARYING vec3 v_lit[PLACES];
#endif
#endif
