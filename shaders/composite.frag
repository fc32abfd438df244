// The translucent layers, premultiplied, over the opaque picture. The result has straight alpha.
#include "color.glsl"

layout(binding = SCREEN_UNIT) uniform sampler2D u_opaque;
layout(binding = SCREEN_UNIT + 1) uniform sampler2D u_layers;
out vec4 o_color;

void main() {
  vec4 opaque = texelFetch(u_opaque, ivec2(gl_FragCoord.xy), 0);
  vec4 layers = texelFetch(u_layers, ivec2(gl_FragCoord.xy), 0);
  vec4 sum = layers + (1.0 - layers.a) * opaque.a * vec4(unstored(opaque.rgb), 1);
  o_color = layers.a > 0.0 ? vec4(stored(sum.rgb / sum.a), sum.a) : opaque;
}
