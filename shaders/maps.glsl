// A material's maps. The numbers follow enum MapSlot in stage.hpp.

layout(binding = 0) uniform sampler2D u_kd_map;
layout(binding = 1) uniform sampler2D u_gloss_map;
layout(binding = 2) uniform sampler2D u_ke_map;
layout(binding = 3) uniform sampler2D u_normal_map;
layout(binding = 4) uniform sampler2D u_opacity_map;

#define KD_TEXEL texture(u_kd_map, v_uv[0])
#define GLOSS_TEXEL texture(u_gloss_map, v_uv[1])
#define KE_TEXEL texture(u_ke_map, v_uv[2])
#define NORMAL_TEXEL texture(u_normal_map, v_uv[3])
#define OPACITY_TEXEL texture(u_opacity_map, v_uv[4])
