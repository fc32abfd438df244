// FBX, COLLADA and 3DS, from what assimp makes of them in the helper process.
#include <assimp/material.h>

#include <numeric>

#include "base/input_file.hpp"
#include "mesh/decoders/decoders.hpp"
#include "mesh/readers/readers.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

using Properties = std::vector<AssimpProperty>;

/// The last three arguments are those that an AI_MATKEY_ macro expands to.
const AssimpProperty* find_property(const Properties& properties, std::string_view key, unsigned texture_type,
                                    unsigned texture_index) {
  const auto found = std::find_if(properties.begin(), properties.end(), [&](const AssimpProperty& each) {
    return each.key == key && each.texture_type == texture_type && each.texture_index == texture_index;
  });
  return found != properties.end() ? &*found : nullptr;
}

/// The file's own images, by both of the names that a material may give them.
std::map<std::string, Map> embedded_maps(std::vector<AssimpImage>& images, const std::string& path) {
  std::map<std::string, Map> maps;
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (images[i].bytes.empty()) continue;
    const Map map = embedded_map(path, i, std::move(images[i].bytes));
    maps.insert({{images[i].name, map}, {fmt::format("*{}", i), map}});
  }
  return maps;
}

Material read_material(const Properties& source, const std::map<std::string, Map>& embedded,
                       const MeshFile& file) {
  const auto value = [&](const char* key, unsigned type, unsigned index) -> std::optional<glm::dvec4> {
    const AssimpProperty* property = find_property(source, key, type, index);
    if (property == nullptr || property->numbers.empty()) return std::nullopt;
    glm::dvec4 values(1);
    std::copy_n(property->numbers.begin(), std::min<std::size_t>(property->numbers.size(), 4), &values[0]);
    return glm::max(values, 0.0);
  };
  const auto map = [&](aiTextureType type) -> std::optional<Map> {
    const AssimpProperty* property = find_property(source, AI_MATKEY_TEXTURE(type, 0));
    if (property == nullptr || property->text.empty()) return std::nullopt;
    const auto found = embedded.find(property->text);
    return found != embedded.end() ? found->second : file.companions.find_map(file.path, property->text);
  };
  Material material;
  material.kd_map = map(aiTextureType_DIFFUSE);
  material.ks_map = map(aiTextureType_SPECULAR);
  material.ke_map = map(aiTextureType_EMISSIVE);
  material.normal_map = map(aiTextureType_NORMALS);
  // In these formats a texture replaces the colour.
  if (const auto kd = value(AI_MATKEY_COLOR_DIFFUSE); kd && !material.kd_map) material.kd.set({*kd});
  if (const auto ke = value(AI_MATKEY_COLOR_EMISSIVE); ke && !material.ke_map) material.ke.set({*ke});
  if (const auto opacity = value(AI_MATKEY_OPACITY); opacity && opacity->x > 0)
    material.opacity.set(std::min(opacity->x, 1.0));
  if (const auto shininess = value(AI_MATKEY_SHININESS); shininess && shininess->x >= 1) {
    const double strength = value(AI_MATKEY_SHININESS_STRENGTH).value_or(glm::dvec4(1)).x;
    material.shininess.set(shininess->x);
    if (const auto ks = value(AI_MATKEY_COLOR_SPECULAR)) material.ks.set({*ks * strength});
  }
  derive_pbr_values(material);
  return material;
}

RawMesh read_mesh(AssimpMesh source, const MeshFile& file) {
  RawMesh mesh;
  mesh.vertices = {{}, std::move(source.normals), std::move(source.uv), {}, std::move(source.colors), {}};
  for (const glm::vec3& position : source.positions) mesh.add_position(checked_position(position, file));
  const Index first_size = source.face_sizes.empty() ? 3 : source.face_sizes[0];
  if (first_size < 3) mesh.topology = first_size == 2 ? Topology::lines : Topology::points;

  bool sound = std::accumulate(source.face_sizes.begin(), source.face_sizes.end(), std::size_t{0}) ==
               source.corners.size();
  for (const Index size : source.face_sizes) sound = sound && std::min(size, 3U) == std::min(first_size, 3U);
  for_each_attribute(
      [&](const auto& values) {
        sound = sound && (values.empty() || values.size() == source.positions.size());
      },
      mesh.vertices);
  if (!sound) file.fail("a mesh's lists do not fit together");

  std::vector<Index>& corners = mesh.faces.corners;
  for (const Index size : source.face_sizes) {
    for (Index i = 0; i < size; ++i)
      corners.push_back(checked_index(source.corners[corners.size()], source.positions.size(), file));
    if (size >= 3) mesh.faces.close_face(size);
  }
  mesh.runs = {{0, source.material}};
  return mesh;
}

}  // namespace

RawAsset read_with_assimp(const MeshFile& file) {
  // A sound file takes assimp up to about 100 times its size, and a tenth of a second a megabyte.
  const std::uint64_t size = file.bytes.size();
  const DecoderLimits limits{512 + (256 * size >> 20), 10 + (2 * size >> 20)};
  auto scene = decode_in_helper<AssimpScene>(
      assimp_decoder, std::string(file.bytes) + extension_of(file.path), limits, file.path);
  RawAsset asset;
  const std::map<std::string, Map> embedded = embedded_maps(scene.images, file.path);
  for (const Properties& material : scene.materials)
    asset.materials.push_back(read_material(material, embedded, file));
  if (file.names_only) return asset;
  for (AssimpMesh& mesh : scene.meshes) asset.meshes.push_back(read_mesh(std::move(mesh), file));
  for (const Instance& instance : scene.instances) {
    if (instance.mesh >= asset.meshes.size()) file.fail("a node shows a mesh that does not exist");
  }
  asset.instances = std::move(scene.instances);
  return asset;
}

}  // namespace headlight
