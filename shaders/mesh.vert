// Places a mesh's vertices, and at gouraud and flat frequency lights them.
#ifdef LIT_AT_VERTICES
#include "lighting.glsl"
#else
#include "model_interface.glsl"
#include "rows.glsl"
#include "color.glsl"
#endif
#include "varyings.glsl"

// The locations follow enum Attribute in render/device/resource_cache.cpp.
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;  // the face's, at flat frequency
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec2 a_uv2;
layout(location = 4) in vec4 a_color;
layout(location = 5) in vec4 a_tangent;
layout(location = 6) in vec3 a_centre;
layout(location = 7) in vec3 a_outline;
layout(location = 8) in vec3 a_sky;

// The columns of three matrices: to clip space, to the camera's, and that for normals, which is negated for a draw of
// back faces. The last one's spare first w is -1 under a mirroring transform.
uniform vec4 u_draw[11];
uniform vec4 u_uv_rows[max(2 * MAP_COUNT, 1)];  // each map's u and v as (factor of u, factor of v, offset, set)

#ifdef LIT_AT_VERTICES
// A group of frames is never combined at the samples, so only v_lit has places.
void light_vertex(int place) {
  unpack_material(place);
  Reflected reflected = reflect_lights();
#ifdef OCCLUDED
  Reflected in_the_open = reflected;
  g_point.sky = 0.0;
  reflected = reflect_lights();
  v_sky_matte = in_the_open.matte - reflected.matte;
  v_sky_glossy = in_the_open.glossy - reflected.glossy;
#endif
#ifdef COMBINED_AT_SAMPLES
  v_reflected = reflected;
#else
  v_lit[place] = combine(reflected, vec3(1), vec3(1));
#if !defined(FLAT) && !defined(TONE_MAPPED) && !defined(EXPOSED)
  v_lit[place] = clamp(v_lit[place], 0.0, 1.0);  // as fixed-function OpenGL does before it interpolates
#endif
#endif
}
#endif

void main() {
  carry_rows();
  mat4 to_view = MATRIX(u_draw, 4);
  mat3x4 normal_to_view = mat3x4(ROW(u_draw, 8), ROW(u_draw, 9), ROW(u_draw, 10));
  gl_Position = MATRIX(u_draw, 0) * vec4(a_position, 1);
  v_position = (to_view * vec4(a_position, 1)).xyz;
  v_normal = unit(mat3(normal_to_view) * a_normal);
#ifdef FLAT
  v_centre = (to_view * vec4(a_centre, 1)).xyz;
#endif
#ifdef MODEL_READS_UV
  v_mesh_uv = a_uv;
#endif
#ifdef VERTEX_COLORS
  v_color = a_color;
#ifdef ENCODED_COLORS
  v_color.rgb = unstored(a_color.rgb);
#elif defined(LINEAR_COLORS) && !defined(SRGB)
  v_color.rgb = linear_to_srgb(max(a_color.rgb, 0.0));
#endif
#endif
#if MAP_COUNT > 0
  for (int map = 0; map < MAP_COUNT; ++map) {
    vec4 u_row = ROW(u_uv_rows, 2 * map);
    vec3 uv = vec3(u_row.w > 0.5 ? a_uv2 : a_uv, 1);
    v_uv[map] = vec2(dot(u_row.xyz, uv), dot(ROW(u_uv_rows, 2 * map + 1).xyz, uv));
  }
#endif
#if SHADOW_COUNT > 0
  for (int i = 0; i < SHADOW_COUNT; ++i) v_in_light[i] = (MATRIX(u_shadows, 5 * i) * vec4(v_position, 1)).xyz;
#endif
#ifdef TANGENTS
  vec3 tangent = a_tangent.xyz == vec3(0) ? cross(vec3(1e-4, 1, 0), a_normal) : a_tangent.xyz;
  v_tangent = vec4(unit(mat3(to_view) * tangent), a_tangent.w * normal_to_view[0].w);
#endif
#ifdef OCCLUDED
  v_sky = a_sky;
#endif
#ifdef EDGES
  v_outline = a_outline;
#endif

#ifdef LIT_AT_VERTICES
  reset_material();
  start_point(v_position, v_normal);
#ifdef FLAT
  g_point.position = v_centre;
#endif
#ifdef MODEL_READS_UV
  g_point.uv = a_uv;
#endif
#ifdef TANGENTS
  g_point.tangent = v_tangent;
#endif
  // The colour maps scale whole terms, so mesh.frag applies them at each sample. Any other map, such as
  // roughness, changes the equation itself, so it has to be read here.
  FOR_EACH_BOUND_FACTOR_MAP(SAMPLE_MAP)
  g_point.texels.kd_map = g_point.texels.ks_map = vec4(1);
#ifdef VERTEX_COLORS
  g_point.texels.kd_map = v_color;
#endif
#define LIGHT_VERTEX(place) light_vertex(place);
  FOR_EACH_PLACE(LIGHT_VERTEX)
#endif
}
