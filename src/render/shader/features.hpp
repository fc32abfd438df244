// What differs between the shader programs of one frame. llvmpipe runs both sides of every branch, so each
// feature is a macro, and a draw pays only for those that it has.
#pragma once

#include "render/world/world.hpp"

namespace headlight {

enum class Feature : std::uint8_t {
  vertex_colors,
  encoded_colors,  // the vertex colours are sRGB bytes
  linear_colors,   // the vertex colours are linear light
  edges,
  wireframe,  // only the edges are drawn
  flat,
  lit_at_vertices,
  flip_back_faces,
  lines_or_points,
  points,
  alpha_mask,
  alpha_blend,
  opacity_in_alpha,  // of the opacity map; otherwise it is in the red
  translucent,
  discards,  // some samples may be cut away
  unlit_material,
  reflective,
  tangents,
  glass,             // it shows what is behind it
  faded,             // its transmission is drawn as opacity
  behind_glass,      // only the fragments that glass can show are wanted
  ground,            // the background has a shadow on it
  sky,               // the background is the environment
  many_materials,    // a relight pass looks each sample's material up in a table
  relit_fragments,   // the lists hold no colours, since a relight pass makes them
  frame_group,       // the pass lights several frames
  same_body_colors,  // those frames have the same `body_colors`, so the shader reads only the first one's
};

/// In the enumerators' order.
inline constexpr std::array feature_macros{"VERTEX_COLORS",
                                           "ENCODED_COLORS",
                                           "LINEAR_COLORS",
                                           "EDGES",
                                           "WIREFRAME",
                                           "FLAT",
                                           "LIT_AT_VERTICES",
                                           "FLIP_BACK_FACES",
                                           "LINES_OR_POINTS",
                                           "POINTS",
                                           "ALPHA_MASK",
                                           "ALPHA_BLEND",
                                           "OPACITY_IN_ALPHA",
                                           "TRANSLUCENT",
                                           "DISCARDS",
                                           "UNLIT_MATERIAL",
                                           "REFLECTIVE",
                                           "TANGENTS",
                                           "GLASS",
                                           "FADED",
                                           "BEHIND_GLASS",
                                           "GROUND",
                                           "SKY",
                                           "MANY_MATERIALS",
                                           "RELIT_FRAGMENTS",
                                           "FRAME_GROUP",
                                           "SAME_BODY_COLORS"};

using FeatureSet = std::uint64_t;

template <class... Features>
constexpr FeatureSet feature_set(Features... features) {
  return ((FeatureSet{1} << static_cast<int>(features)) | ...);
}

constexpr FeatureSet feature_if(bool holds, Feature feature) { return holds ? feature_set(feature) : 0; }

/// What a material needs of the shaders, whatever its mesh and the pass.
inline FeatureSet material_features(const ResolvedMaterial& material, const Scene& scene) {
  using enum Feature;
  const Material& values = material.values;
  const BoundMap* opacity_map = material.find_map("opacity_map");
  return feature_if(opacity_map != nullptr && opacity_map->texture->translucent, opacity_in_alpha) |
         feature_if(material.vertex_colors, vertex_colors) | feature_if(values.edges.has_value(), edges) |
         feature_if(material.wireframe, wireframe) | feature_if(values.unlit, unlit_material) |
         feature_if(scene.environment && values.reflectivity, reflective) |
         feature_if(material.alpha == AlphaMode::mask, alpha_mask) |
         feature_if(material.alpha == AlphaMode::blend, alpha_blend) | feature_if(material.glass, glass) |
         feature_if(material.faded, faded) | feature_if(material.is_translucent(), translucent) |
         feature_if(!material.is_solid(), discards);
}

/// How many frames one pass can light. Their materials fill the varyings that llvmpipe has.
constexpr int frames_per_group = 4;

/// What lighting `places` frames at once needs of the shaders.
constexpr FeatureSet group_features(std::size_t places, bool same_body_colors) {
  return places > 1
             ? feature_set(Feature::frame_group) | feature_if(same_body_colors, Feature::same_body_colors)
             : 0;
}

/// The width of a G-buffer of translucent fragments.
constexpr int fragments_a_row = 1024;

/// Those before `relight` draw meshes, and the rest make up their own vertices.
enum class Shader : std::uint8_t {
  shade,
  glass,
  geometry,
  collect,
  store,  // as collect, but into a G-buffer of fragments
  layers,
  shadow,
  relight,
  background,
  composite,
  develop,
  outline
};

constexpr bool makes_lists(Shader shader) { return shader == Shader::collect || shader == Shader::store; }

/// One of a frame's programs.
struct ShaderVariant {
  Shader shader;
  FeatureSet features = 0;
  InputSet inputs = 0;      // the material inputs that are packed for it
  MapSet maps = 0;          // that it samples
  MapSet gbuffer_maps = 0;  // that the G-buffer holds, for the passes that write or read one
  /// By row: the sampler of each of `maps`. Maps that are one image, sampled alike, have one.
  std::array<std::uint8_t, material_inputs.size()> samplers = {};
};

}  // namespace headlight
