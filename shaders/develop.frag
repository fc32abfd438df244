// Puts the background behind a frame's light, and tone maps it. The light is premultiplied by its coverage.
#include "rows.glsl"
#include "color.glsl"
#include "tone.glsl"

layout(binding = FIRST_INPUT_UNIT) uniform sampler2D u_light;
uniform vec4 u_background;
out vec4 o_color;

void main() {
  vec4 light = texelFetch(u_light, ivec2(gl_FragCoord.xy), 0);
#ifdef TRANSPARENT_BACKGROUND
  o_color = vec4(stored(tone_mapped(light.rgb / max(light.a, 1e-9))), light.a);
#else
  // As far as the background shows, what tone mapping takes from it is given back. So it stays as typed.
  vec3 shown = (1.0 - light.a) * unstored(u_background.rgb);
  o_color = vec4(stored(tone_mapped(light.rgb + shown) + shown - tone_mapped(shown)), 1);
#endif
}
