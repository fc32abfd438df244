// One triangle that covers the viewport. It hands the uniforms on, since llvmpipe reads varyings faster.
#include "rows.glsl"

uniform vec4 u_slopes;  // of the ray through a sample: its coordinates times xy, plus zw
uniform vec4 u_tile;    // its size and its corner, as shares of the frame
uniform vec4 u_ground;  // the tile's size in samples, then ground_shadow and ground_fade
uniform mat3 u_to_ground;
uniform vec4 u_background;
out vec2 v_slopes, v_in_frame;
out vec3 v_on_ground;
flat out vec2 v_shadow;
flat out vec3 v_background;

void main() {
  vec2 in_tile = vec2(gl_VertexID == 1 ? 2 : 0, gl_VertexID == 2 ? 2 : 0);
  gl_Position = vec4(2.0 * in_tile - 1.0, 0, 1);
  v_slopes = in_tile * u_ground.xy * u_slopes.xy + u_slopes.zw;
  v_in_frame = in_tile * u_tile.xy + u_tile.zw;
  v_on_ground = u_to_ground * vec3(in_tile * u_ground.xy, 1);
  v_shadow = vec2(u_ground.z, 1.0 / max(u_ground.w, 1e-9));
  v_background = u_background.rgb;
  carry_rows();
}
