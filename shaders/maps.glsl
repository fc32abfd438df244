// A material's maps. The numbers follow enum MapSlot in stage.hpp.

uniform vec4 u_uv_rows[2 * MAP_COUNT];  // each map's u and v as (factor of u, factor of v, offset, set)

// `uv` holds both sets.
vec2 map_uv(int map, vec4 uv) {
  vec3 chosen = vec3(u_uv_rows[2 * map].w > 0.5 ? uv.zw : uv.xy, 1);
  return vec2(dot(u_uv_rows[2 * map].xyz, chosen), dot(u_uv_rows[2 * map + 1].xyz, chosen));
}

layout(binding = 0) uniform sampler2D u_kd_map;
layout(binding = 1) uniform sampler2D u_gloss_map;
layout(binding = 2) uniform sampler2D u_ke_map;
layout(binding = 3) uniform sampler2D u_normal_map;
layout(binding = 4) uniform sampler2D u_opacity_map;

#define KD_TEXEL(uv) texture(u_kd_map, map_uv(0, uv))
#define GLOSS_TEXEL(uv) texture(u_gloss_map, map_uv(1, uv))
#define KE_TEXEL(uv) texture(u_ke_map, map_uv(2, uv))
#define NORMAL_TEXEL(uv) texture(u_normal_map, map_uv(3, uv))
#define OPACITY_TEXEL(uv) texture(u_opacity_map, map_uv(4, uv))
