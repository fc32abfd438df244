// The environment, as the camera sees it.
#include "model_interface.glsl"
#include "color.glsl"
#include "environment.glsl"

uniform vec4 u_slopes;  // of the ray through a sample: gl_FragCoord.xy * xy + zw
out vec4 o_color;

void main() { o_color = vec4(stored(environment(vec3(gl_FragCoord.xy * u_slopes.xy + u_slopes.zw, -1))), 1); }
