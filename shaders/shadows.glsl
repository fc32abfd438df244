// How much of each light that casts shadows reaches a point. render/passes/shadows.cpp draws the maps.

#if SHADOW_COUNT > 0
layout(binding = FIRST_SHADOW_UNIT) uniform sampler2DShadow u_shadow_maps[SHADOW_COUNT];

const int PARALLEL = 0, CONE = 1, CUBE = 2;

// Not of unit length. The factor keeps its square within what a float holds.
vec3 face_normal(vec3 position) { return cross(1e6 * dFdx(position), 1e6 * dFdy(position)); }

vec3 major_axis(vec3 p) {
  vec3 size = abs(p);
  return size.x >= max(size.y, size.z) ? vec3(1, 0, 0) : size.y >= size.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

// `p` is in the light's space, and `side` says which side of its face is the lit one.
// `lens` is the zoom, the texels a side, and two terms that give the depth.
float visibility(sampler2DShadow map, int kind, vec4 lens, vec3 p, float side) {
  vec3 l = kind == PARALLEL ? vec3(0, 0, 1) : unit(-p);
#ifdef LINES_OR_POINTS
  vec3 n = l;
#else
  vec3 n = side * unit(face_normal(p));
#endif
  vec3 axis = kind == CUBE ? major_axis(p) : vec3(0, 0, 1);
  float reach = kind == PARALLEL ? 1.0 : abs(dot(p, axis));
  // Lifts the point just clear of its own surface as far as the filter reads: 2 texels each way. Being
  // in texels, this holds at any scale.
  float texel = 2.0 * reach / (lens.x * lens.y);
  p += texel * (n * (0.2 + 2.9 * length(cross(n, axis))) + 0.3 * l);

  vec2 face = vec2(0);
  vec2 faces = vec2(1);
  if (kind == CUBE) {  // three columns for the axes, two rows for the signs
    face.x = dot(major_axis(p), vec3(0, 1, 2));
    p = face.x == 0.0 ? p.yzx : face.x == 1.0 ? p.zxy : p;
    face.y = p.z > 0.0 ? 1.0 : 0.0;
    p.z = -abs(p.z);
    faces = vec2(3, 2);
  }
  vec2 ndc = lens.x * p.xy / (kind == PARALLEL ? 1.0 : -p.z);
  float depth = kind == PARALLEL ? lens.z * p.z + lens.w : lens.z / -p.z;
  vec2 uv = (face + 0.5 + 0.5 * ndc) / faces;

  // A tent filter of 3 x 3 bilinear lookups, which comes to these weights on 4 x 4 texels.
  vec2 size = lens.y * faces;
  vec2 corner = floor(uv * size - 0.5), share = uv * size - 0.5 - corner;
  vec4 across = vec4(1, 2, 1, 0) + vec4(-1, -1, 1, 1) * share.x, down = vec4(1, 2, 1, 0) + vec4(-1, -1, 1, 1) * share.y;
  float sum = 0.0;
  for (int y = 0; y < 4; y += 2) {
    for (int x = 0; x < 4; x += 2) {
      vec4 lit = textureGather(map, (corner + vec2(x, y)) / size, min(depth, 1.0));
      sum += (down[y] * (lit.w * across[x] + lit.z * across[x + 1]) + down[y + 1] * (lit.x * across[x] + lit.y * across[x + 1])) / 16.0;
    }
  }
  bool mapped = max(abs(ndc.x), abs(ndc.y)) < 1.0 - 6.0 / lens.y && (kind == PARALLEL || p.z < 0.0);
  return mapped ? sum : 1.0;
}

vec4 visibilities(vec3 normal) {
  float side = dot(face_normal(v_position), normal) < 0.0 ? -1.0 : 1.0;
  vec4 result = vec4(1);
#define LOOK_UP(i, kind) result[i] = visibility(u_shadow_maps[i], kind, shadow_lens(i), v_in_light[i], side);
  FOR_EACH_SHADOW(LOOK_UP)
  return result;
}
#endif
