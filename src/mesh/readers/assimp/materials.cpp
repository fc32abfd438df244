// The materials of FBX, COLLADA and 3DS.
#include <assimp/material.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "mesh/readers/assimp/parts.hpp"

namespace headlight {
namespace {

// Maya's Standard Surface and Stingray, and 3ds Max's Physical and PBR materials, each have their own names.
// clang-format off
constexpr std::array base_color_keys{"$clr.base", "$raw.Maya|baseColor", "$raw.3dsMax|Parameters|base_color", "$raw.3dsMax|main|basecolor"};
constexpr std::array metallic_keys{"$mat.metallicFactor", "$raw.Maya|metalness", "$raw.3dsMax|Parameters|metalness", "$raw.3dsMax|main|metalness"};
constexpr std::array roughness_keys{"$raw.Maya|specularRoughness", "$raw.3dsMax|Parameters|roughness", "$raw.3dsMax|main|roughness", "$mat.roughnessFactor"};

/// Of two rows for one map, the first that the material has is taken.
constexpr auto texture_slots = std::to_array<std::pair<aiTextureType, std::optional<Map> Material::*>>({
    {aiTextureType_BASE_COLOR, &Material::kd_map}, {aiTextureType_DIFFUSE, &Material::kd_map},
    {aiTextureType_SPECULAR, &Material::ks_map},
    {aiTextureType_EMISSION_COLOR, &Material::ke_map}, {aiTextureType_EMISSIVE, &Material::ke_map},
    {aiTextureType_NORMAL_CAMERA, &Material::normal_map}, {aiTextureType_NORMALS, &Material::normal_map},
    {aiTextureType_HEIGHT, &Material::normal_map},
    {aiTextureType_OPACITY, &Material::opacity_map},
    {aiTextureType_METALNESS, &Material::metallic_map}, {aiTextureType_DIFFUSE_ROUGHNESS, &Material::roughness_map}});
// clang-format on

std::string file_name_of(const std::string& path) {
  return lower_case(path.substr(path.find_last_of("/\\") + 1));
}

/// The file's own images, by each of the names that a material may give them.
std::map<std::string, Map> embedded_maps(std::vector<AssimpImage>& images, const std::string& path) {
  std::map<std::string, Map> maps;
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (images[i].bytes.empty()) continue;
    const Map map = embedded_map(path, i, std::move(images[i].bytes));
    maps.insert({{images[i].name, map}, {fmt::format("*{}", i), map}, {file_name_of(images[i].name), map}});
  }
  return maps;
}

class MaterialReader {
 public:
  MaterialReader(const AssimpMaterial& source, const std::map<std::string, Map>& embedded,
                 const MeshFile& file)
      : source_(source), embedded_(embedded), file_(file) {}

  [[nodiscard]] Material read() const {
    Material material;
    if (const AssimpProperty* name = find(AI_MATKEY_NAME)) material.name = name->text;
    for (const auto& [type, map] : texture_slots) {
      if (!(material.*map)) material.*map = map_of(type);
    }
    // Exporters put maps of heights and of normals in the same slots.
    if (material.normal_map) material.normal_map->may_be_heights = true;
    drop_redundant_opacity_map(material);

    const std::optional<glm::dvec4> base_color = first_value(base_color_keys);
    const std::optional<glm::dvec4> kd = base_color ? base_color : value(AI_MATKEY_COLOR_DIFFUSE);
    // In these formats a texture replaces the value.
    if (kd && !material.kd_map) material.kd.set({*kd});
    if (const auto ke = value(AI_MATKEY_COLOR_EMISSIVE); ke && !material.ke_map) material.ke.set({*ke});
    const double opacity = number(AI_MATKEY_OPACITY).value_or(0);  // exporters write 0 for "not set"
    if (opacity > 0 && !material.opacity_map) material.opacity.set(std::min(opacity, 1.0));

    if (base_color || material.metallic_map || material.roughness_map) {
      const auto factor = [&](const std::optional<Map>& map, const auto& keys, double fallback) {
        return map && map->problem.empty()
                   ? 1
                   : std::min(first_value(keys).value_or(glm::dvec4(fallback)).x, 1.0);
      };
      material.metallic.set(factor(material.metallic_map, metallic_keys, 0));
      material.roughness.set(factor(material.roughness_map, roughness_keys, 0.5));
      derive_classic_values(material);
    } else {
      read_shading(material);
    }
    return material;
  }

 private:
  void read_shading(Material& material) const {
    // Of an FBX's shading models, assimp reports only Phong. It leaves the rest without one.
    const auto model =
        static_cast<int>(std::min(number(AI_MATKEY_SHADING_MODEL).value_or(aiShadingMode_Gouraud), 99.0));
    const double shininess = number(AI_MATKEY_SHININESS).value_or(0);
    if (model == aiShadingMode_NoShading) {  // COLLADA's "constant", which has only an emission
      material.unlit = material.kd_map.has_value();
      if (!material.unlit) material.kd.set(grey(0));
    }
    if (model == aiShadingMode_NoShading || model == aiShadingMode_Gouraud || model == aiShadingMode_Flat) {
      material.ks.set(grey(0));
      material.roughness.set(1);
    } else if (shininess >= 1) {
      const double strength = number(AI_MATKEY_SHININESS_STRENGTH).value_or(1);
      material.shininess.set(shininess);
      if (const auto ks = value(AI_MATKEY_COLOR_SPECULAR)) material.ks.set({*ks * strength});
      derive_pbr_values(material);
    }
  }

  /// In these three, the arguments are those that an AI_MATKEY_ macro expands to.
  [[nodiscard]] const AssimpProperty* find(std::string_view key, unsigned type, unsigned index) const {
    const auto found = std::ranges::find_if(source_, [&](const AssimpProperty& each) {
      return each.key == key && each.texture_type == type && each.texture_index == index;
    });
    return found != source_.end() ? &*found : nullptr;
  }

  [[nodiscard]] std::optional<glm::dvec4> value(std::string_view key, unsigned type, unsigned index) const {
    const AssimpProperty* property = find(key, type, index);
    if (property == nullptr || property->numbers.empty()) return std::nullopt;
    glm::dvec4 values(1);
    std::copy_n(property->numbers.begin(), std::min<std::size_t>(property->numbers.size(), 4), &values[0]);
    return glm::max(values, 0.0);
  }

  [[nodiscard]] std::optional<double> number(std::string_view key, unsigned type, unsigned index) const {
    const std::optional<glm::dvec4> values = value(key, type, index);
    return values ? std::optional(values->x) : std::nullopt;
  }

  [[nodiscard]] std::optional<glm::dvec4> first_value(std::span<const char* const> keys) const {
    for (const char* key : keys) {
      if (const auto found = value(key, 0, 0)) return found;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Map> map_of(aiTextureType type) const {
    const AssimpProperty* name = find(AI_MATKEY_TEXTURE(type, 0));
    if (name == nullptr || name->text.empty()) return std::nullopt;
    auto found = embedded_.find(name->text);
    if (found == embedded_.end()) found = embedded_.find(file_name_of(name->text));
    Map map = found != embedded_.end() ? found->second : file_.companions.find_map(file_.path, name->text);
    const double set = number(AI_MATKEY_UVWSRC(type, 0)).value_or(0);
    map.uv_set = set < 8 ? static_cast<std::size_t>(set) : 0;
    return map;
  }

  const AssimpMaterial& source_;
  const std::map<std::string, Map>& embedded_;
  const MeshFile& file_;
};

}  // namespace

std::vector<std::optional<UvSets>> read_materials(AssimpScene& scene, const MeshFile& file, RawAsset& asset) {
  const std::map<std::string, Map> embedded = embedded_maps(scene.images, file.path);
  std::vector<std::optional<UvSets>> uv_sets;
  for (const AssimpMaterial& source : scene.materials) {
    Material& material = asset.materials.emplace_back(MaterialReader(source, embedded, file).read());
    const bool made_up = (material.name == AI_DEFAULT_MATERIAL_NAME || material.name == "%%%DEFAULT") &&
                         !material.kd_map && material.kd.value == grey(material.kd.value.value.r);
    uv_sets.push_back(made_up ? std::nullopt : std::optional(choose_uv_sets(material)));
  }
  return uv_sets;
}

bool fbx_has_pbr_materials(const MeshFile& file) {
  // The names of properties are plain text in a binary file too.
  constexpr std::string_view raw = "$raw.";
  return std::ranges::any_of(base_color_keys, [&](std::string_view key) {
    return key.starts_with(raw) && file.bytes.contains(key.substr(raw.size()));
  });
}

}  // namespace headlight
