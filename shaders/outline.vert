// Makes six vertices for each stroke: a rectangle round it. render/passes/outline.cpp packs the strokes.
#include "rows.glsl"
#include "color.glsl"
#include "tone.glsl"

layout(binding = FIRST_INPUT_UNIT + 1) uniform samplerBuffer u_rows;
uniform vec4 u_strokes;  // the tile's size and half the strokes' width, in samples
flat out vec4 v_from, v_to;
flat out vec3 v_color, v_strokes;

void main() {
  int stroke = gl_VertexID / 6, corner = gl_VertexID % 6;
  v_from = texelFetch(u_rows, 3 * stroke);
  v_to = texelFetch(u_rows, 3 * stroke + 1);
  v_color = for_target(typed_for_target(texelFetch(u_rows, 3 * stroke + 2).rgb));
  v_strokes = u_strokes.xyz;
  vec2 along = u_strokes.z * normalize(v_to.xy - v_from.xy + vec2(1e-6, 0));
  vec2 place = (corner & 1) == 0 ? v_from.xy - along : v_to.xy + along;
  place += vec2(-along.y, along.x) * (corner == 2 || corner > 3 ? 1.0 : -1.0);
  gl_Position = vec4(2.0 * place / u_strokes.xy - 1.0, 0, 1);
}
