// What shows through glass: KHR_materials_transmission and KHR_materials_volume. See render/passes/glass.hpp.

layout(binding = BEHIND_UNIT) uniform sampler2D u_behind;

#ifdef GLASS
uniform vec4 u_behind_lens;
uniform vec4 u_background;

// The blur doubles with each tenth of roughness, up to the whole picture. An ior near 1 bends no light.
vec4 light_behind(vec3 position, float roughness, float ior) {
#ifdef ORTHOGRAPHIC
  vec2 slope = position.xy;
#else
  vec2 slope = position.xy / max(-position.z, 1e-9);
#endif
  vec2 place = slope * u_behind_lens.xy + u_behind_lens.zw;
  vec2 size = vec2(textureSize(u_behind, 0));
  float doublings = 10.0 * roughness * (ior == 0.0 ? 1.0 : clamp(2.0 * ior - 2.0, 0.0, 1.0));
  float texels = (exp2(doublings) - 1.0) / 1024.0 * max(size.x, size.y);
  // Four samples of a finer level hide the squares of a coarse one.
  float level = log2(1.0 + 0.7 * texels);
  vec2 step = 0.3 * texels / size;
  return 0.25 * (textureLod(u_behind, place + step, level) + textureLod(u_behind, place - step, level) +
                 textureLod(u_behind, place + vec2(step.x, -step.y), level) + textureLod(u_behind, place - vec2(step.x, -step.y), level));
}

// Adds it to the `light` that the surface reflects. The result is premultiplied: the background shows as far as it
// passes in every colour, and what passes in only some counts as light.
vec4 with_light_behind(vec3 light) {
  Surface surface = surface_of_point();
  Material material = mapped_material();
  vec3 ray = refract(-surface.v, surface.n, material.ior == 0.0 ? 0.0 : 1.0 / material.ior);
  vec4 behind = light_behind(v_position + ray * material.thickness / frame_unit(), material.roughness, material.ior);
  vec3 passed = SHOW_DIFFUSE && g_point.edge < 0.5 ? transmitted(surface) : vec3(0);
  float clear = min(min(passed.r, passed.g), min(passed.b, 1.0));
  light += passed * behind.rgb + (passed - clear) * (1.0 - behind.a) * unstored(u_background.rgb);
  float coverage = 1.0 - clear * (1.0 - behind.a);
#ifdef TRANSPARENT_BACKGROUND
  coverage = clamp(max(light.r, max(light.g, light.b)), coverage, 1.0);  // a highlight is no brighter than its alpha
#endif
  return vec4(light, coverage);
}
#endif
