// A sample of a stroke. See render/passes/outline.hpp.

layout(binding = FIRST_INPUT_UNIT) uniform sampler2D u_depth;
flat in vec3 v_from, v_to, v_color, v_strokes;
out vec4 o_color;

void main() {
  vec2 span = v_to.xy - v_from.xy;
  vec3 nearest = mix(v_from, v_to, clamp(dot(gl_FragCoord.xy - v_from.xy, span) / max(dot(span, span), 1e-12), 0.0, 1.0));
  // Of the four samples round that point, one lies off any surface that only touches the edge.
  float farthest = 1.0;
  for (int i = 0; i < 4; ++i) {
    vec2 place = clamp(nearest.xy + 0.75 * vec2(2 * (i & 1) - 1, (i & 2) - 1), vec2(0), v_strokes.xy - 1.0);
    farthest = min(farthest, texelFetch(u_depth, ivec2(place), 0).r);
  }
  if (nearest.z < farthest || distance(gl_FragCoord.xy, nearest.xy) > v_strokes.z) discard;
  o_color = vec4(v_color, 1);
}
