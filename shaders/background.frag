// The background: the environment as the camera sees it, or a colour. The ground's shadow darkens its bytes.
#include "model_interface.glsl"
#include "rows.glsl"
#include "color.glsl"
#include "tone.glsl"
#include "environment.glsl"
#include "occlusion.glsl"

in vec2 v_slopes, v_in_frame;
in vec3 v_on_ground;
flat in vec2 v_shadow;
flat in vec3 v_background;
out vec4 o_color;

#ifdef SKY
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

vec3 sky_light(vec3 direction) {
#ifdef BLURRED_BACKGROUND
  return blurred_environment(direction, frame_environment_blur());
#elif defined(PHYSICALLY_BASED) || defined(TONE_MAPPED)
  return smooth_environment(direction);
#else
  return environment(direction);  // as classic OpenGL shows a sky box
#endif
}
#endif

float darkness() {
#ifdef GROUND
  // The fade has round corners, and starts gently, so that its own shape does not show.
  float out_to_edge = min(length(max(1.0 - min(v_in_frame, 1.0 - v_in_frame) * v_shadow.y, 0.0)), 1.0);
  float kept = 1.0 - out_to_edge * out_to_edge;
  return v_on_ground.z > 1e-9 ? v_shadow.x * kept * kept * (1.0 - sky_of_ground(v_on_ground)) : 0.0;
#else
  return 0.0;
#endif
}

void main() {
  float dark = darkness();
#if defined(SKY) && defined(LINEAR_LIGHT)
  o_color = vec4(for_target(light_for_target(sky_light(vec3(v_slopes, -1)))) * unstored(vec3(1.0 - dark)), 1);
#elif defined(SKY)
  o_color = vec4(for_target(light_for_target(sky_light(vec3(v_slopes, -1)))) * (1.0 - dark), 1);
#elif defined(TRANSPARENT_BACKGROUND)
  o_color = vec4(0, 0, 0, dark);
#elif defined(LINEAR_LIGHT)
  // The coverage of black that develop.frag turns into these bytes.
  vec3 level = vec3(max(max(v_background.r, v_background.g), max(v_background.b, 0.01)));
  o_color = vec4(0, 0, 0, 1.0 - unstored(level * (1.0 - dark)).r / unstored(level).r);
#else
  o_color = vec4(nearest_byte(v_background * (1.0 - dark)), 1);
#endif
}
