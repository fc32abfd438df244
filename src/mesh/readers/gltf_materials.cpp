// glTF materials, with their textures, samplers and extensions.
#include <algorithm>

#include "base/text.hpp"
#include "mesh/readers/gltf_data.hpp"

namespace headlight {
namespace {

/// Components that the list lacks keep their value in `vector`.
glm::dvec4 vector_of(const tinygltf::Value& list, glm::dvec4 vector) {
  for (int i = 0; i < std::min<int>(static_cast<int>(list.ArrayLen()), 4); ++i)
    vector[i] = number_or(list.Get(i), vector[i]);
  return vector;
}

glm::dvec4 vector_of(const std::vector<double>& list, glm::dvec4 vector) {
  std::copy_n(list.begin(), std::min<std::size_t>(list.size(), 4), &vector[0]);
  return vector;
}

Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

/// KHR_texture_transform works from the image's top left, and our coordinates from its bottom left.
glm::mat3x2 uv_transform(const tinygltf::Value& transform) {
  const glm::dvec4 offset = vector_of(member(transform, "offset"), glm::dvec4(0));
  const glm::dvec4 scale = vector_of(member(transform, "scale"), glm::dvec4(1));
  const double angle = number_or(member(transform, "rotation"), 0);
  const glm::dmat3 theirs(scale.x * glm::dvec3(std::cos(angle), -std::sin(angle), 0),
                          scale.y * glm::dvec3(std::sin(angle), std::cos(angle), 0),
                          glm::dvec3(offset.x, offset.y, 1));
  const glm::dmat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
  return {glm::mat3(flip * theirs * flip)};
}

class MaterialReader {
 public:
  MaterialReader(const GltfData& data, Companions& companions) : data_(data) {
    for (const tinygltf::Image& image : data.model.images) {
      const std::string_view inline_bytes(reinterpret_cast<const char*>(image.image.data()),
                                          image.image.size());
      const std::string_view bytes = image.bufferView >= 0 ? data.view(image.bufferView) : inline_bytes;
      images_.push_back(bytes.empty() ? companions.find_map(data.path, decoded_uri(image.uri))
                                      : embedded_map(data.path, images_.size(), std::string(bytes)));
    }
  }

  [[nodiscard]] Material read(const tinygltf::Material& source) const {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    Material material;
    glm::dvec4 base = vector_of(pbr.baseColorFactor, glm::dvec4(1));
    material.kd_map = map_of(pbr.baseColorTexture);
    material.metallic.set(std::clamp(pbr.metallicFactor, 0.0, 1.0));
    material.roughness.set(std::clamp(pbr.roughnessFactor, 0.0, 1.0));
    material.metallic_roughness_map = map_of(pbr.metallicRoughnessTexture);
    if (const auto& older = extension(source.extensions, "KHR_materials_pbrSpecularGlossiness");
        older.IsObject()) {
      const tinygltf::Value& texture = member(older, "diffuseTexture");
      base = vector_of(member(older, "diffuseFactor"), glm::dvec4(1));
      material.kd_map =
          map_of(integer_or(member(texture, "index"), -1), integer_or(member(texture, "texCoord"), 0),
                 member(member(texture, "extensions"), "KHR_texture_transform"));
      material.metallic.set(0);
      material.roughness.set(std::clamp(1 - number_or(member(older, "glossinessFactor"), 1), 0.4, 1.0));
    }
    material.kd.set({base, false, true});
    const auto& strength =
        member(extension(source.extensions, "KHR_materials_emissive_strength"), "emissiveStrength");
    material.ke.set({vector_of(source.emissiveFactor, glm::dvec4(0)) * number_or(strength, 1), false, true});
    material.ke_map = map_of(source.emissiveTexture);
    material.normal_map = map_of(source.normalTexture);
    material.normal_scale = source.normalTexture.scale;
    material.alpha_mode = source.alphaMode == "MASK" ? AlphaMode::mask : AlphaMode::ignore;
    material.alpha_cutoff = source.alphaCutoff / std::max(base.a, 1e-6);
    if (source.alphaMode == "BLEND") {
      material.alpha_mode = AlphaMode::blend;
      material.opacity.set(std::clamp(base.a, 0.0, 1.0));
    }
    material.unlit = source.extensions.contains("KHR_materials_unlit");
    material.front_only = !source.doubleSided;
    derive_classic_values(material);
    return material;
  }

 private:
  template <class TextureInfo>
  [[nodiscard]] std::optional<Map> map_of(const TextureInfo& info) const {
    return map_of(info.index, info.texCoord, extension(info.extensions, "KHR_texture_transform"));
  }

  [[nodiscard]] std::optional<Map> map_of(int index, int uv_set, const tinygltf::Value& transform) const {
    if (index < 0) return std::nullopt;
    const tinygltf::Texture& texture = data_.at(data_.model.textures, index, "texture");
    if (texture.source < 0) return std::nullopt;
    Map map = data_.at(images_, texture.source, "image");
    map.uv_set = integer_or(member(transform, "texCoord"), uv_set) == 1 ? 1 : 0;
    map.transform = uv_transform(transform);
    if (texture.sampler >= 0) {
      const tinygltf::Sampler& sampler = data_.at(data_.model.samplers, texture.sampler, "sampler");
      map.wrap_u = wrap_of(sampler.wrapS);
      map.wrap_v = wrap_of(sampler.wrapT);
      if (sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) map.filter = Filter::nearest;
    }
    return map;
  }

  const GltfData& data_;
  std::vector<Map> images_;
};

}  // namespace

std::vector<Material> read_gltf_materials(const GltfData& data, Companions& companions) {
  const MaterialReader reader(data, companions);
  std::vector<Material> materials;
  materials.reserve(data.model.materials.size());
  for (const tinygltf::Material& source : data.model.materials) materials.push_back(reader.read(source));
  return materials;
}

}  // namespace headlight
