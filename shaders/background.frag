// The environment, as the camera sees it.
#include "model_interface.glsl"
#include "rows.glsl"
#include "color.glsl"
#include "tone.glsl"
#include "environment.glsl"

uniform vec4 u_slopes;  // of the ray through a sample: gl_FragCoord.xy * xy + zw
out vec4 o_color;

// A texel is usually many pixels wide here, and plain interpolation would show its square.
vec3 smooth_environment(vec3 direction) {
  vec3 d = frame_to_environment() * direction;
  vec2 size = vec2(textureSize(u_environment, 0));
  vec3 sum = vec3(0);
#ifdef ENVIRONMENT_CUBE
  vec3 along = abs(d);
  mat3 axes = along.x >= max(along.y, along.z) ? mat3(0, 1, 0, 0, 0, 1, 1, 0, 0) : along.y >= along.z ? mat3(0, 0, 1, 1, 0, 0, 0, 1, 0) : mat3(1);
  vec3 on_face = d * axes / abs(dot(d, axes[2]));
  for (int i = 0; i < 4; ++i) {
    vec3 tap = b_spline_tap((0.5 + 0.5 * on_face.xy) * size - 0.5, i);
    sum += tap.z * environment_at(axes * vec3(2.0 * (tap.xy + 0.5) / size - 1.0, on_face.z));
  }
#else
  vec2 place = equirectangular(d) * size - 0.5;
  for (int i = 0; i < 4; ++i) {
    vec3 tap = b_spline_tap(place, i);
    sum += tap.z * textureLod(u_environment, (tap.xy + 0.5) / size, 0.0).rgb;
  }
#endif
  return frame_environment_intensity() * sum;
}

void main() {
  vec3 direction = vec3(gl_FragCoord.xy * u_slopes.xy + u_slopes.zw, -1);
#ifdef BLURRED_BACKGROUND
  vec3 light = blurred_environment(direction, frame_environment_blur());
#elif defined(PHYSICALLY_BASED) || defined(TONE_MAPPED)
  vec3 light = smooth_environment(direction);
#else
  vec3 light = environment(direction);  // as classic OpenGL shows a sky box
#endif
  o_color = vec4(for_target(light_for_target(light)), 1);
}
