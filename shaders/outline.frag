// A sample of a stroke. See render/passes/outline.hpp.

layout(binding = FIRST_INPUT_UNIT) uniform sampler2D u_depth;
flat in vec4 v_from, v_to;
flat in vec3 v_color, v_strokes;
out vec4 o_color;

float depth_at(vec2 place) { return texelFetch(u_depth, ivec2(clamp(place, vec2(0), v_strokes.xy - 1.0)), 0).r; }

void main() {
  vec2 span = v_to.xy - v_from.xy;
  vec4 point = mix(v_from, v_to, clamp(dot(gl_FragCoord.xy - v_from.xy, span) / max(dot(span, span), 1e-12), 0.0, 1.0));
  // Of the four samples round that point, one lies off any surface that only touches the edge.
  float farthest = 1.0, middle = depth_at(point.xy), slope = 0.0;
  for (int i = 0; i < 4; ++i) {
    vec2 diagonal = vec2(2 * (i & 1) - 1, (i & 2) - 1);
    farthest = min(farthest, depth_at(point.xy + 0.75 * diagonal));
    slope = max(slope, abs(depth_at(point.xy + 1.75 * diagonal) - middle));
  }
  float lifted = min(point.z, mix(point.w, point.z, 0.2) + 2.0 * slope);
  if (lifted < farthest || distance(gl_FragCoord.xy, point.xy) > v_strokes.z) discard;
  o_color = vec4(v_color, 1);
}
