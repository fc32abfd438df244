// The material and the point on it that a shader is drawing. The FOR_EACH_ lists are made from the table in scene/material_inputs.hpp.

uniform float u_mesh_scale;

struct Material {
  FOR_EACH_INPUT(DECLARE_INPUT)
};

// The one that is being drawn. It is a global because Mesa is slow to link code that passes large structs.
Material g_material;

// An input that this pass has no use for is not packed, and keeps its default.
void reset_material() {
#define RESET_INPUT(type, name, default_value) g_material.name = type(default_value);
  FOR_EACH_INPUT(RESET_INPUT)
}

// An input that is not `by_place` is read from the first place, so the others' copies need no varyings.
void unpack_material(int place) {
#define UNPACK_INPUT(name, row, channels, by_place) g_material.name = material_row(by_place * MATERIAL_ROWS * place + row).channels;
  FOR_EACH_PACKED_INPUT(UNPACK_INPUT)
}

// One sample of each map that multiplies an input. Vertex colours are multiplied into kd_map's.
struct Texels {
#define DECLARE_TEXEL(map, index) vec4 map;
  FOR_EACH_FACTOR_MAP(DECLARE_TEXEL)
};

// All that the geometry contributes to one sample, and so what a G-buffer holds.
struct Point {
  vec3 position;
  vec3 normal;
  vec3 coat_normal;
  vec4 tangent;  // w is 1 if v runs anticlockwise from it, seen from the normal, and else -1
  Texels texels;
  vec4 visibility;  // of each light that casts shadows
  float edge;       // 1 on a face's outline
  float sky;        // the share of it that ambient occlusion leaves
  vec2 uv;
};

// The one that is being drawn, and a global for the same reason.
Point g_point;

void start_point(vec3 position, vec3 normal) {
  g_point.position = position;
  g_point.normal = g_point.coat_normal = normal;
  g_point.tangent = vec4(1, 0, 0, 1);
#define MAKE_WHITE(map, index) g_point.texels.map = vec4(1);
  FOR_EACH_FACTOR_MAP(MAKE_WHITE)
  g_point.visibility = vec4(1);
  g_point.edge = 0.0;
  g_point.sky = 1.0;
  g_point.uv = vec2(0);
}

Material mapped_material() {
  Material material = g_material;
#define MULTIPLY_INPUT(name, map, channels) material.name *= g_point.texels.map.channels;
  FOR_EACH_MAPPED_INPUT(MULTIPLY_INPUT)
  material.roughness *= 1.0 - material.roughness_gloss;
  material.occlusion = mix(1.0, material.occlusion, material.occlusion_strength);
  material.iridescence_thickness += material.iridescence_thickness_least * (1.0 - g_point.texels.iridescence_thickness_map.g);
#if defined(GLASS) && defined(HAS_THICKNESS)
  material.thickness *= u_mesh_scale;
#endif
  return material;
}
