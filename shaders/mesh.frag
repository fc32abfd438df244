// Works out a sample's Point, and does with it what the pass needs.
#include "lighting.glsl"
#include "varyings.glsl"
#include "shadows.glsl"
#include "occlusion.glsl"
#include "glass.glsl"

uniform float u_edge_width;  // in samples, on each side of an edge
uniform float u_normal_sign;  // -1 where mesh.vert has already reversed the normal
uniform uint u_number;       // the material's in a G-buffer; the part's in the layers

#ifdef FLIP_BACK_FACES
float seen_side() { return gl_FrontFacing ? 1.0 : -1.0; }
#else
float seen_side() { return 1.0; }
#endif

#ifdef TANGENTS
// From a map's tangent space to the camera's, for the front of the surface.
mat3 tangent_axes() {
  vec3 front = u_normal_sign * unit(v_normal);
  vec3 tangent = unit(v_tangent.xyz - front * dot(front, v_tangent.xyz));
  return mat3(tangent, cross(front, tangent) * sign(v_tangent.w), front);
}

vec3 bumped_normal(vec4 texel, float scale) {
  return seen_side() * u_normal_sign * unit(tangent_axes() * ((2.0 * texel.xyz - 1.0) * vec3(scale, scale, 1)));
}
#endif

// Of the side that is seen, before any map.
vec3 surface_normal() {
  vec3 n = unit(v_normal);
#ifdef LINES_OR_POINTS
  // Without normals a line faces the eye, and a point is drawn as a small ball.
  vec2 across = vec2(0);
#ifdef POINTS
  across = (2.0 * gl_PointCoord - 1.0) * 0.7;
#endif
  if (v_normal == vec3(0)) return vec3(across, sqrt(1.0 - dot(across, across)));
#ifdef TWO_SIDED
  n = faceforward(n, -towards_eye(v_position), n);
#endif
#endif
  return seen_side() * n;
}

// Sets g_point. Returns the sample's opacity, which is 0 where it is cut away.
float find_point() {
  start_point(v_position, surface_normal());
#ifdef NORMAL_MAP
  g_point.normal = bumped_normal(TEXEL(NORMAL_MAP), g_material.normal_scale);
#endif
#ifdef CLEARCOAT_NORMAL_MAP
  g_point.coat_normal = bumped_normal(TEXEL(CLEARCOAT_NORMAL_MAP), g_material.clearcoat_normal_scale);
#endif
#ifdef TANGENTS
  g_point.tangent = vec4(v_tangent.xyz, sign(v_tangent.w) * seen_side() * u_normal_sign);
#ifdef ANISOTROPY_MAP
  g_point.tangent.xyz = tangent_axes() * vec3(2.0 * TEXEL(ANISOTROPY_MAP).xy - 1.0, 0);
#endif
#endif
#ifdef FLAT
  g_point.position = v_centre;
#endif
#ifdef MODEL_READS_UV
  g_point.uv = v_mesh_uv;
#endif
  FOR_EACH_BOUND_FACTOR_MAP(SAMPLE_MAP)
#ifdef VERTEX_COLORS
  g_point.texels.kd_map *= v_color;
#endif
  float alpha = g_point.texels.kd_map.a;
#if defined(OPACITY_MAP) && defined(OPACITY_IN_ALPHA)
  alpha *= TEXEL(OPACITY_MAP).a;
#elif defined(OPACITY_MAP)
  alpha *= TEXEL(OPACITY_MAP).r;
#endif
#ifdef EDGES
  vec3 dx = dFdx(v_outline), dy = dFdy(v_outline);
  g_point.edge = any(lessThan(v_outline, u_edge_width * sqrt(dx * dx + dy * dy))) ? 1.0 : 0.0;
#endif
#ifdef OCCLUDED
  g_point.sky = sky_of_surface(v_sky, seen_side() * u_normal_sign > 0.0);
#endif
#if SHADOW_COUNT > 0
  g_point.visibility = visibilities(g_point.normal);
#endif

#if defined(WIREFRAME)
  alpha = g_point.edge;
#elif defined(ALPHA_MASK)
  alpha = alpha < g_material.alpha_cutoff ? 0.0 : 1.0;
#elif !defined(ALPHA_BLEND)
  alpha = 1.0;
#endif
#if defined(POINTS) && !defined(PASS_SHADOW)
  if (distance(gl_PointCoord, vec2(0.5)) > 0.5) alpha = 0.0;
#endif
  float opacity = alpha * g_material.opacity;
#ifdef FADED
  Material mapped = mapped_material();
  opacity *= 1.0 - 0.75 * mapped.transmission * (1.0 - mapped.metallic);
#endif
  return opacity;
}

vec3 find_color(int place) {
#if !defined(LIT_AT_VERTICES)
  return shade_point();
#elif defined(COMBINED_AT_SAMPLES)
  vec3 tint = vec3(1);  // the vertex colours are in v_reflected already
#ifdef KD_MAP
  tint = TEXEL(KD_MAP).rgb;
#endif
  Reflected reflected = v_reflected;
#ifdef OCCLUDED
  reflected.matte += g_point.sky * v_sky_matte;
  reflected.glossy += g_point.sky * v_sky_glossy;
#endif
  return finish(combine(reflected, tint, g_point.texels.ks_map.rgb));
#else
  return finish(v_lit[place]);
#endif
}

// Premultiplied. Only glass lets anything show through it here.
vec4 find_color_and_coverage(int place) {
  if (place > 0) unpack_material(place);
#ifdef GLASS
  return with_light_behind(find_color(place));
#else
  return vec4(find_color(place), 1);
#endif
}

#if defined(PASS_GEOMETRY) || defined(PASS_STORE)
#include "gbuffer.glsl"
vec4[GBUFFER_PLANES] gbuffer_texels() {
  vec4 planes[GBUFFER_PLANES];
  planes[0] = vec4(g_point.position, float(u_number));
  planes[1] = vec4(g_point.normal, g_point.edge > 0.5 ? -1.0 : g_point.sky);
#define STORE_CHANNEL(member, index, axis) planes[FIRST_MAP_PLANE + index].axis = g_point.member;
  FOR_EACH_GBUFFER_CHANNEL(STORE_CHANNEL)
#if SHADOW_COUNT > 0
  planes[SHADOW_PLANE] = g_point.visibility;
#endif
#ifdef MODEL_READS_UV
  planes[UV_PLANE] = vec4(g_point.uv, 0, 0);
#endif
  return planes;
}
#endif

#if defined(PASS_SHADE) || defined(PASS_GLASS)

out vec4 o_colors[PLACES];
void write(float opacity) {
  vec4 color;
#define WRITE_COLOR(place) \
  color = find_color_and_coverage(place); \
  o_colors[place] = vec4(for_target(color.rgb), color.a);
  FOR_EACH_PLACE(WRITE_COLOR)
}

#elif defined(PASS_GEOMETRY)

layout(location = 0) out vec4 o_gbuffer[GBUFFER_PLANES];
void write(float opacity) { o_gbuffer = gbuffer_texels(); }

#elif defined(PASS_COLLECT) || defined(PASS_STORE)

#include "fragment_lists.glsl"
layout(early_fragment_tests) in;
#ifdef PASS_STORE
layout(binding = 0) writeonly uniform image2D u_planes[GBUFFER_PLANES];
#endif

void write(float opacity) {
#ifdef PASS_STORE
  vec4 color = vec4(0, 0, 0, opacity);
#elif defined(LINEAR_LIGHT)
  vec4 color = find_color_and_coverage(0);
  color = vec4(for_target(color.rgb), color.a) * opacity;
#else
  vec4 color = clamp(find_color_and_coverage(0), 0.0, 1.0) * opacity;
#endif
#ifdef BEHIND_GLASS
  float glass_depth = texelFetch(u_behind, ivec2(gl_FragCoord.xy), 0).r;
  if (glass_depth > 0.0 && gl_FragCoord.z >= glass_depth) return;
#endif
  if (opacity <= 0.0) return;
  uint node = atomicAdd(b_count, 1u);
  uint next = atomicExchange(b_heads[sample_index()], node + 1u);
  if (node >= uint(b_nodes.length())) return;
  b_nodes[node] = Node(uvec2(floatBitsToUint(gl_FragCoord.z), next), uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba)));
#ifdef PASS_STORE
  vec4 texels[GBUFFER_PLANES] = gbuffer_texels();
  for (int plane = 0; plane < GBUFFER_PLANES; ++plane) imageStore(u_planes[plane], texel_of_node(node), texels[plane]);
#endif
}

#elif defined(PASS_LAYERS)

layout(location = 0) out vec4 o_normal_depth;
layout(location = 1) out uint o_id;
void write(float opacity) {
  o_normal_depth = vec4(g_point.normal, -v_position.z * frame_unit());
  o_id = u_number;
}

#elif defined(PASS_SHADOW)

// A translucent surface covers its share of each 2 x 2 texels, which the shadow filter averages exactly.
void write(float opacity) {
#ifdef DISCARDS
  ivec2 odd = ivec2(gl_FragCoord.xy) & 1;
  if (opacity < (float(2 * (odd.x ^ odd.y) + odd.y) + 0.5) / 4.0) discard;
#endif
}

#endif

void main() {
  reset_material();
  unpack_material(0);
  float opacity = find_point();  // it is the same at every place
  write(opacity);
#ifdef DISCARDS
  if (opacity <= 0.0) discard;
#endif
}
