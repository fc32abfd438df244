// Lights the Points that mesh.frag left in a G-buffer. The depth test skips the background.
#include "lighting.glsl"

layout(binding = SCREEN_UNIT) uniform sampler2D u_gbuffer[GBUFFER_PLANES];
layout(binding = MATERIALS_UNIT) uniform samplerBuffer u_materials;
out vec4 o_colors[PLACES];

vec4 plane(sampler2D from) { return texelFetch(from, ivec2(gl_FragCoord.xy), 0); }

// As the frame at this place in the batch shows it.
vec4 relit_color(Point point, int look, int place) {
  vec4 rows[MATERIAL_ROWS] = material_rows(place);
#ifdef MANY_MATERIALS
  for (int i = 0; i < MATERIAL_ROWS; ++i) rows[i] = texelFetch(u_materials, MATERIAL_ROWS * (PLACES * look + place) + i);
#endif
  return vec4(stored(shade_point(point, unpack_material(rows))), 1);
}

void main() {
  vec4 position_material = plane(u_gbuffer[0]);
  vec4 normal_edge = plane(u_gbuffer[1]);
  Point point = plain_point(position_material.xyz, normal_edge.xyz);
#ifdef EDGES
  point.edge = normal_edge.w;
#endif
#ifdef KD_MAP
  point.tint = plane(u_gbuffer[2]).rgb;
#endif
#if SHADOW_COUNT > 0
  point.visibility = plane(u_gbuffer[3]);
#endif
#ifdef GLOSS_MAP
  point.gloss = plane(u_gbuffer[4]).rgb;
#endif
#ifdef KE_MAP
  point.glow = plane(u_gbuffer[5]).rgb;
#endif

  // Written out, since a driver may leave a long loop rolled.
  int look = int(position_material.w);
  o_colors[0] = relit_color(point, look, 0);
#ifdef BATCHED
  o_colors[1] = relit_color(point, look, 1);
  o_colors[2] = relit_color(point, look, 2);
  o_colors[3] = relit_color(point, look, 3);
#endif
}
