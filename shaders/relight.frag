// Lights the Points that mesh.frag left in a G-buffer. The depth test skips the background.
#include "lighting.glsl"
#include "gbuffer.glsl"

layout(binding = FIRST_INPUT_UNIT) uniform sampler2D u_gbuffer[GBUFFER_PLANES];
out vec4 o_colors[PLACES];

vec4 plane(sampler2D from) { return texelFetch(from, ivec2(gl_FragCoord.xy), 0); }

// As the frame at this place in the group shows it.
vec4 relit_color(int place) {
  unpack_material(place);
  return vec4(for_target(shade_point()), 1);
}

void main() {
  vec4 position_material = plane(u_gbuffer[0]);
  vec4 normal_edge = plane(u_gbuffer[1]);
#ifdef MANY_MATERIALS
  g_material_number = int(position_material.w);
#endif
  reset_material();
  start_point(position_material.xyz, normal_edge.xyz);
#ifdef EDGES
  g_point.edge = normal_edge.w < 0.0 ? 1.0 : 0.0;
#endif
#ifdef OCCLUDED
  g_point.sky = normal_edge.w;
#endif
#define LOAD_CHANNEL(member, index, axis) g_point.member = plane(u_gbuffer[FIRST_MAP_PLANE + index]).axis;
  FOR_EACH_GBUFFER_CHANNEL(LOAD_CHANNEL)
#if SHADOW_COUNT > 0
  g_point.visibility = plane(u_gbuffer[SHADOW_PLANE]);
#endif

#ifdef MODEL_READS_UV
  g_point.uv = plane(u_gbuffer[UV_PLANE]).xy;
#endif
#define WRITE_COLOR(place) o_colors[place] = relit_color(place);
  FOR_EACH_PLACE(WRITE_COLOR)
}
