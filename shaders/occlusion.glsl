// The share of its sky that a point sees. render/occlusion/occlusion.hpp says how it is stored.

layout(binding = OCCLUSION_UNIT) uniform sampler2D u_occlusion;

vec2 occlusion_texel(vec2 place) { return textureLod(u_occlusion, place / vec2(textureSize(u_occlusion, 0)), 0.0).rg; }

// From homogeneous coordinates on a plane to the texels of its map.
vec2 plane_map_place(vec3 point) {
  const float side = float(PLANE_MAP_SIDE);
  return clamp(0.5 * side * (1.0 + point.xy / (point.z + abs(point.xy))), 0.5, side - 0.5);
}

float sky_of_ground(vec3 point) { return occlusion_texel(plane_map_place(point) + vec2(PLANE_MAP_SIDE, 0)).r; }

float sky_of_surface(vec3 value, bool front) {
  vec2 sides = value.z < 0.5 ? value.xy : occlusion_texel(value.z < 1.5 ? value.xy : plane_map_place(vec3(value.xy, 1)));
  return front ? sides.x : sides.y;
}
