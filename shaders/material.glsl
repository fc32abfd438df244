// A material and its maps. The FOR_EACH_ lists are made from the table in scene/material_inputs.hpp.

uniform float u_mesh_scale;

struct Material {
  FOR_EACH_INPUT(DECLARE_INPUT)
};

// An input that this pass has no use for is not packed, and has its default.
Material unpack_material(vec4 rows[MATERIAL_ROWS]) {
  Material material;
#define UNPACK_INPUT(type, name, packed) material.name = type(packed);
  FOR_EACH_INPUT(UNPACK_INPUT)
  return material;
}

// One sample of each map that multiplies an input. Vertex colours are multiplied into kd_map's.
struct Texels {
#define DECLARE_TEXEL(map, index) vec4 map;
  FOR_EACH_FACTOR_MAP(DECLARE_TEXEL)
};

Texels white_texels() {
  Texels texels;
#define MAKE_WHITE(map, index) texels.map = vec4(1);
  FOR_EACH_FACTOR_MAP(MAKE_WHITE)
  return texels;
}

Material with_maps(Material material, Texels texels) {
#define MULTIPLY_INPUT(name, map, channels) material.name *= texels.map.channels;
  FOR_EACH_MAPPED_INPUT(MULTIPLY_INPUT)
  material.roughness *= 1.0 - material.roughness_gloss;
  material.occlusion = mix(1.0, material.occlusion, material.occlusion_strength);
  material.iridescence_thickness += material.iridescence_thickness_least * (1.0 - texels.iridescence_thickness_map.g);
#if defined(GLASS) && defined(HAS_THICKNESS)
  material.thickness *= u_mesh_scale;
#endif
  return material;
}
