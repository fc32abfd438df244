// glTF's materials, with their textures, samplers and extensions.
#include <algorithm>

#include "base/text.hpp"
#include "mesh/readers/gltf/gltf_file.hpp"
#include "mesh/readers/uv_sets.hpp"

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
    return material;
  }

 private:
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
