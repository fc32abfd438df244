// Lights the Points that mesh.frag left in a G-buffer. The depth test skips the background.
#include "lighting.glsl"

layout(binding = SCREEN_UNIT) uniform sampler2D u_gbuffer[GBUFFER_PLANES];
layout(binding = MATERIALS_UNIT) uniform samplerBuffer u_materials;
out vec4 o_color;

vec4 plane(sampler2D from) { return texelFetch(from, ivec2(gl_FragCoord.xy), 0); }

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

#ifdef MANY_MATERIALS
  vec4 rows[MATERIAL_ROWS];
  for (int i = 0; i < MATERIAL_ROWS; ++i) rows[i] = texelFetch(u_materials, MATERIAL_ROWS * int(position_material.w) + i);
  Material material = unpack_material(rows);
#else
  Material material = unpack_material(material_rows());
#endif
  o_color = vec4(stored(shade_point(point, material)), 1);
}
