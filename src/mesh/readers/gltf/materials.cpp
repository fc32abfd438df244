// glTF's materials, with their textures, samplers and extensions.
#include <algorithm>

#include "base/text.hpp"
#include "mesh/readers/gltf/gltf_file.hpp"
#include "scene/material_inputs.hpp"

namespace headlight {
namespace {

// A sampler's values are OpenGL's constants.
constexpr std::size_t nearest = 9728;
constexpr std::size_t linear = 9729;
constexpr std::size_t clamp_to_edge = 33071;
constexpr std::size_t mirrored_repeat = 33648;

Wrap wrap_of(const JsonView& mode) {
  if (mode.whole() == clamp_to_edge) return Wrap::clamp;
  return mode.whole() == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

double fraction_of(const JsonView& value, double fallback) {
  return std::clamp(value.number(fallback), 0.0, 1.0);
}

Color color_of(const JsonView& value, double fallback) {
  return {.value = glm::max(value.vector(glm::dvec4(fallback)), 0.0), .linear = true};
}

/// KHR_texture_transform works from the image's top left, and our coordinates from its bottom left.
glm::mat3x2 uv_transform(const JsonView& transform) {
  const glm::dvec4 offset = transform["offset"].vector(glm::dvec4(0));
  const glm::dvec4 scale = transform["scale"].vector(glm::dvec4(1));
  const double angle = transform["rotation"].number(0);
  const glm::dmat3 theirs(scale.x * glm::dvec3(std::cos(angle), -std::sin(angle), 0),
                          scale.y * glm::dvec3(std::sin(angle), std::cos(angle), 0),
                          glm::dvec3(offset.x, offset.y, 1));
  const glm::dmat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
  return {glm::mat3(flip * theirs * flip)};
}

/// Where an extension keeps a row of material_inputs.
struct ExtensionValue {
  std::string_view input;
  std::string_view extension;
  std::string_view factor;
  std::string_view texture = {};
};

// clang-format off
constexpr auto extension_values = std::to_array<ExtensionValue>({
  {"ior", "KHR_materials_ior", "ior"},
  {"specular", "KHR_materials_specular", "specularFactor", "specularTexture"},
  {"specular_color", "KHR_materials_specular", "specularColorFactor", "specularColorTexture"},
  {"clearcoat", "KHR_materials_clearcoat", "clearcoatFactor", "clearcoatTexture"},
  {"clearcoat_roughness", "KHR_materials_clearcoat", "clearcoatRoughnessFactor", "clearcoatRoughnessTexture"},
  {"sheen_color", "KHR_materials_sheen", "sheenColorFactor", "sheenColorTexture"},
  {"sheen_roughness", "KHR_materials_sheen", "sheenRoughnessFactor", "sheenRoughnessTexture"},
  {"transmission", "KHR_materials_transmission", "transmissionFactor", "transmissionTexture"},
  {"thickness", "KHR_materials_volume", "thicknessFactor", "thicknessTexture"},
  {"attenuation_color", "KHR_materials_volume", "attenuationColor"},
  {"attenuation_distance", "KHR_materials_volume", "attenuationDistance"},
  {"iridescence", "KHR_materials_iridescence", "iridescenceFactor", "iridescenceTexture"},
  {"iridescence_ior", "KHR_materials_iridescence", "iridescenceIor"},
  {"iridescence_thickness", "KHR_materials_iridescence", "iridescenceThicknessMaximum", "iridescenceThicknessTexture"},
  {"iridescence_thickness_least", "KHR_materials_iridescence", "iridescenceThicknessMinimum"},
  {"anisotropy", "KHR_materials_anisotropy", "anisotropyStrength", "anisotropyTexture"},
  {"anisotropy_rotation", "KHR_materials_anisotropy", "anisotropyRotation"}});
// clang-format on

class MaterialReader {
 public:
  explicit MaterialReader(const GltfFile& gltf) : gltf_(gltf) {
    const std::string& path = gltf.file.path;
    for (const JsonView& image : gltf.json["images"].items()) {
      std::optional<std::string> bytes = data_uri_bytes(image["uri"].text());
      if (image["bufferView"]) bytes = gltf.view(image["bufferView"]);
      images_.push_back(bytes ? embedded_map(path, images_.size(), std::move(*bytes))
                              : gltf.file.companions.find_map(path, decoded_uri(image["uri"].text())));
    }
  }

  [[nodiscard]] Material read(const JsonView& source) const {
    Material material;
    material.name = source["name"].text();
    const JsonView older = source.extension("KHR_materials_pbrSpecularGlossiness");
    const JsonView pbr = source["pbrMetallicRoughness"];
    const JsonView base = older ? older["diffuseFactor"] : pbr["baseColorFactor"];
    material.kd.set(color_of(base, 1));
    material.kd_map = map_of(older ? older["diffuseTexture"] : pbr["baseColorTexture"]);
    if (older) {
      material.metallic.set(0);
      // This roughness serves only to derive the classic values. read_specular_glossiness() then replaces it.
      material.roughness.set(std::clamp(1 - older["glossinessFactor"].number(1), 0.4, 1.0));
    } else {
      material.metallic.set(fraction_of(pbr["metallicFactor"], 1));
      material.roughness.set(fraction_of(pbr["roughnessFactor"], 1));
      material.metallic_map = material.roughness_map = map_of(pbr["metallicRoughnessTexture"]);
    }
    material.ke.set(color_of(source["emissiveFactor"], 0));
    material.ke.value.value *=
        source.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
    material.ke_map = map_of(source["emissiveTexture"]);
    material.normal_map = map_of(source["normalTexture"]);
    material.normal_scale = source["normalTexture"]["scale"].number(1);
    read_coverage(source, std::clamp(base.vector(glm::dvec4(1)).a, 0.0, 1.0), material);
    material.unlit = static_cast<bool>(source.extension("KHR_materials_unlit"));
    material.front_only = !source["doubleSided"].flag(false);
    derive_classic_values(material);
    material.occlusion_map = map_of(source["occlusionTexture"]);
    if (const double strength = fraction_of(source["occlusionTexture"]["strength"], 1); strength < 1)
      material.occlusion_strength.set(strength);
    read_extensions(source, material);
    if (older) read_specular_glossiness(older, material);
    return material;
  }

 private:
  /// A value that equals its default is not marked as given, so that it costs nothing.
  void read_extensions(const JsonView& source, Material& material) const {
    for (const ExtensionValue& row : extension_values) {
      const JsonView extension = source.extension(row.extension);
      if (!extension) continue;
      const auto* input = std::ranges::find(material_inputs, row.input, &MaterialInput::key);
      const JsonView factor = extension[row.factor];
      if (input->is_color()) {
        Given<Color>& color = material.*std::get<Given<Color> Material::*>(input->member);
        const glm::dvec3 usual = color.value.value;
        color.value = color_of(factor, usual.r);
        color.value.value = glm::min(color.value.value, input->range.max);
        color.given = color.value.value != usual;
      } else {
        Given<double>& number = material.*std::get<Given<double> Material::*>(input->member);
        const double found = std::clamp(factor.number(number.value), input->range.min, input->range.max);
        if (found != number.value) number.set(found);
      }
      if (!row.texture.empty()) material.*input->map.member = map_of(extension[row.texture]);
    }
    const JsonView coat_normals = source.extension("KHR_materials_clearcoat")["clearcoatNormalTexture"];
    if (!coat_normals) return;
    material.clearcoat_normal_map = map_of(coat_normals);
    material.clearcoat_normal_scale.set(coat_normals["scale"].number(1));
  }

  /// The conversion that KHR_materials_specular gives under "Specular-glossiness materials".
  void read_specular_glossiness(const JsonView& source, Material& material) const {
    material.ior.set(0);
    material.specular_color.set(color_of(source["specularFactor"], 1));
    material.roughness.set(1);
    material.roughness_gloss.set(fraction_of(source["glossinessFactor"], 1));
    material.specular_color_map = material.gloss_map = map_of(source["specularGlossinessTexture"]);
  }

  /// `alpha` is the base colour's factor.
  static void read_coverage(const JsonView& source, double alpha, Material& material) {
    const std::string_view mode = source["alphaMode"].text();
    material.alpha_mode = mode == "BLEND"  ? AlphaMode::blend
                          : mode == "MASK" ? AlphaMode::mask
                                           : AlphaMode::ignore;
    const double cutoff = source["alphaCutoff"].number(0.5);
    material.alpha_cutoff = cutoff / std::max(alpha, 1e-6);
    if (mode == "BLEND") material.opacity.set(alpha);
    if (mode == "MASK" && alpha < cutoff) material.opacity.set(0);
  }

  /// The image that every reader must be able to show comes first. A KTX2 cannot be decoded, and gives a
  /// warning.
  static JsonView image_of(const JsonView& texture) {
    if (texture["source"]) return texture["source"];
    for (const auto& extension : texture["extensions"].members()) {
      if (extension.second["source"]) return extension.second["source"];
    }
    return {};
  }

  [[nodiscard]] std::optional<Map> map_of(const JsonView& reference) const {
    if (reference["index"].number(-1) < 0) return std::nullopt;
    const JsonView texture = gltf_.json["textures"].at(reference["index"], "texture");
    const JsonView image = image_of(texture);
    if (image.number(-1) < 0) return std::nullopt;
    Map map = images_[image.index_among(images_.size(), "image")];
    const JsonView transform = reference.extension("KHR_texture_transform");
    map.uv_set = transform["texCoord"].whole(reference["texCoord"].whole());
    map.transform = uv_transform(transform);
    if (texture["sampler"].number(-1) < 0) return map;
    const JsonView sampler = gltf_.json["samplers"].at(texture["sampler"], "sampler");
    map.wrap_u = wrap_of(sampler["wrapS"]);
    map.wrap_v = wrap_of(sampler["wrapT"]);
    if (sampler["magFilter"].number(0) == nearest) map.filter = Filter::nearest;
    // From 9984 on, bit 0 asks for linear filtering within a level, and bit 1 between levels.
    const auto minification = static_cast<std::size_t>(std::clamp(sampler["minFilter"].number(0), 0.0, 1e5));
    map.minification = {minification % 2 == 0 && minification > 0 ? Filter::nearest : Filter::linear,
                        Filter::linear};
    if (minification >= nearest && (minification & 2) == 0) map.minification.between_levels = Filter::nearest;
    if (minification == nearest || minification == linear) map.minification.between_levels.reset();
    return map;
  }

  const GltfFile& gltf_;
  std::vector<Map> images_;
};

}  // namespace

std::vector<UvSets> read_materials(const GltfFile& gltf, RawAsset& asset) {
  const MaterialReader reader(gltf);
  std::vector<UvSets> uv_sets;
  for (const JsonView& source : gltf.json["materials"].items())
    uv_sets.push_back(choose_uv_sets(asset.materials.emplace_back(reader.read(source))));
  return uv_sets;
}

}  // namespace headlight
