// The one light loop, and how its sums become a colour. Every frequency and the relight pass call these;
// they differ only in where. Positions are in camera space, in the unit of frame_unit().
#include "model_interface.glsl"
#include "rows.glsl"
#include "color.glsl"
#include "tone.glsl"
#include "environment.glsl"
#include "MODEL"
#include "material.glsl"

// Mesa copies a whole function into each call before it drops the half that is not taken, so pbr's halves are called
// apart. That saves a quarter of its link time. A model that only includes pbr may have wrapped its shade().
#if defined(BUILT_IN_MODEL) && defined(PBR_EVERYWHERE)
#define SHADE_EVERYWHERE PBR_EVERYWHERE
#define SHADE_ONE_LIGHT PBR_ONE_LIGHT
#else
#define SHADE_EVERYWHERE shade
#define SHADE_ONE_LIGHT shade
#endif

// The light that a point reflects. Each shadowed light's share stays apart until its visibility is known.
struct Reflected {
  vec3 matte;   // ambient and diffuse
  vec3 glossy;  // specular
#if SHADOW_COUNT > 0
  vec3 shadowed_matte[SHADOW_COUNT];
  vec3 shadowed_glossy[SHADOW_COUNT];
#endif
};

vec3 towards_eye(vec3 position) {
#ifdef LOCAL_VIEWER
  return unit(-position);
#else
  return vec3(0, 0, 1);
#endif
}

Surface surface_of_point() {
  Surface surface;
  surface.position = g_point.position * frame_unit();
  surface.n = g_point.normal;
  surface.v = towards_eye(g_point.position);
  surface.coat_n = g_point.coat_normal;
  vec3 across = unit(cross(g_point.normal, g_point.tangent.xyz + 1e-6));
  surface.t = cos(g_material.anisotropy_rotation) * cross(across, g_point.normal) + sin(g_material.anisotropy_rotation) * g_point.tangent.w * across;
#ifdef MODEL_READS_UV
  surface.uv = g_point.uv;
#endif
  Material mapped = mapped_material();
#define COPY_INPUT(type, name, default_value) surface.name = mapped.name;
  FOR_EACH_MODEL_INPUT(COPY_INPUT)
  return surface;
}

const int DIRECTIONAL = 0, POINT = 1, SPOT = 2, PUNCTUAL = 3, PUNCTUAL_SPOT = 4;

// The last three arguments are constants, so that what a light lacks costs nothing.
Terms shine(Surface surface, vec3 position, vec4 rows[LIGHT_ROWS], int kind, bool attenuated, bool has_ambient) {
  vec3 l = rows[0].xyz;
  float strength = 1.0;
  if (kind != DIRECTIONAL) {
    l -= position;
    float d2 = max(dot(l, l), 1e-30);
    float inverse_d = inversesqrt(d2);
    l *= inverse_d;
    if (kind >= PUNCTUAL) {  // the fall-off that KHR_lights_punctual recommends
      strength = clamp(1.0 - (d2 * rows[1].w) * (d2 * rows[1].w), 0.0, 1.0) / (rows[3].w * d2);
    } else if (attenuated) {
      strength = 1.0 / (rows[1].w + rows[2].w * d2 * inverse_d + rows[3].w * d2);
    }
  }
  if (kind == PUNCTUAL_SPOT) {
    float inside = clamp((dot(-l, rows[4].xyz) - rows[4].w) / max(rows[0].w - rows[4].w, 0.001), 0.0, 1.0);
    strength *= inside * inside;
  }
  if (kind == SPOT) {
    float cosine = dot(-l, rows[4].xyz);
    strength *= cosine >= rows[4].w ? power(cosine, rows[0].w) : 0.0;
  }
  Light light = Light(false, l, has_ambient ? visible_sky_share * rows[1].rgb : vec3(0), rows[2].rgb, rows[3].rgb);
  Terms t = SHADE_ONE_LIGHT(surface, light);
  return Terms(strength * t.ambient, strength * t.diffuse, strength * t.specular);
}

// `shadow` is the light's number among those that cast shadows, or -1.
void add(inout Reflected sum, Terms terms, int shadow) {
  if (SHOW_AMBIENT) sum.matte += terms.ambient;
  vec3 diffuse = SHOW_DIFFUSE ? terms.diffuse : vec3(0);
  vec3 specular = SHOW_SPECULAR ? terms.specular : vec3(0);
#if SHADOW_COUNT > 0
  if (shadow >= 0) {
    sum.shadowed_matte[max(shadow, 0)] = diffuse;
    sum.shadowed_glossy[max(shadow, 0)] = specular;
    return;
  }
#endif
  sum.matte += diffuse;
  sum.glossy += specular;
}

Reflected reflect_lights() {
  Surface surface = surface_of_point();
  visible_sky_share = g_point.sky;
  Reflected sum;
  sum.matte = sum.glossy = vec3(0);
  Light ambient = Light(true, surface.n, g_point.sky * frame_ambient(), vec3(0), vec3(0));
  add(sum, SHADE_EVERYWHERE(surface, ambient), -1);
  // A generated macro gives each range of alike lights, since llvmpipe would run every kind's code for every light.
#define ADD_LIGHTS(first, end, kind, attenuated, has_ambient, shadow) \
  for (int i = first; i < end; ++i) \
    add(sum, shine(surface, g_point.position, light_rows(first, i), kind, attenuated, has_ambient), shadow);
  FOR_EACH_LIGHT(ADD_LIGHTS)
  return sum;
}

// Sums the terms. `tint` and `gloss` are the texels of the colour maps that reflect_lights() was not given: when the
// lights are evaluated at the vertices, those maps scale the terms at each sample.
vec3 combine(Reflected sum, vec3 tint, vec3 gloss) {
#if SHADOW_COUNT > 0
  for (int i = 0; i < SHADOW_COUNT; ++i) {
    sum.matte += g_point.visibility[i] * sum.shadowed_matte[i];
    sum.glossy += g_point.visibility[i] * sum.shadowed_glossy[i];
  }
#endif
#ifdef PHYSICALLY_BASED
  gloss = mix(vec3(1), tint, g_material.metallic);  // a metal's highlight has its colour
#endif
  vec3 emitted = SHOW_EMISSION ? g_material.ke * g_point.texels.ke_map.rgb : vec3(0);
#ifdef HAS_CLEARCOAT
  float fresnel = 0.04 + 0.96 * power(1.0 - abs(dot(g_point.coat_normal, towards_eye(g_point.position))), 5.0);
  emitted *= 1.0 - g_material.clearcoat * g_point.texels.clearcoat_map.r * fresnel;  // it shines through the coat
#endif
  return emitted + sum.matte * tint + sum.glossy * gloss;
}

// What comes after the equation, at each sample whatever the frequency. The result is for for_target().
vec3 finish(vec3 color) {
#ifdef UNLIT_MATERIAL
  color = mix(color, SHOW_DIFFUSE ? g_material.kd * g_point.texels.kd_map.rgb : vec3(0), g_material.unlit);
#endif
#ifdef REFLECTIVE
  visible_sky_share = g_point.sky;
  vec3 mirrored = SHOW_SPECULAR ? environment(reflect(-towards_eye(g_point.position), g_point.normal)) : vec3(0);
  color = mix(color, mirrored, g_material.reflectivity);
#endif
#ifdef UNLIT_MATERIAL
  color = g_material.unlit > 0.5 ? typed_for_target(color) : light_for_target(color);
#else
  color = light_for_target(color);
#endif
  return g_point.edge > 0.5 ? typed_for_target(g_material.edges) : color;
}

vec3 shade_point() { return finish(combine(reflect_lights(), vec3(1), vec3(1))); }
