// FBX, COLLADA and 3DS, from what assimp makes of them in the helper process.
#include <numeric>

#include "base/input_file.hpp"
#include "mesh/decoders/decoders.hpp"
#include "mesh/readers/assimp/parts.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

RawMesh read_mesh(AssimpMesh& source, const std::optional<UvSets>& material_sets, const MeshFile& file) {
  const auto uv_set = [&](std::size_t place) {
    const std::size_t set = material_sets ? material_sets->at(place) : place;
    return set < source.uv_sets.size() ? source.uv_sets[set] : std::vector<glm::vec2>();
  };
  RawMesh mesh;
  mesh.vertices = {std::move(source.positions),
                   std::move(source.normals),
                   uv_set(0),
                   uv_set(1),
                   std::move(source.colors),
                   {}};
  if (mesh.vertices.uv.empty()) mesh.vertices.uv = mesh.vertices.uv2;
  const std::size_t count = mesh.vertices.positions.size();
  const Index first_size = source.face_sizes.empty() ? 3 : source.face_sizes[0];
  if (first_size < 3) mesh.topology = first_size == 2 ? Topology::lines : Topology::points;

  bool sound = std::accumulate(source.face_sizes.begin(), source.face_sizes.end(), std::size_t{0}) ==
               source.corners.size();
  for (const Index size : source.face_sizes) sound = sound && std::min(size, 3U) == std::min(first_size, 3U);
  for (const Influence& influence : source.influences) sound = sound && influence.vertex < count;
  for_each_attribute([&](const auto& values) { sound = sound && (values.empty() || values.size() == count); },
                     mesh.vertices);
  if (!sound) file.fail("a mesh's lists do not fit together");

  std::vector<Index>& corners = mesh.faces.corners;
  for (const Index size : source.face_sizes) {
    for (Index i = 0; i < size; ++i)
      corners.push_back(checked_index(source.corners[corners.size()], count, file));
    if (size >= 3) mesh.faces.close_face(size);
  }
  mesh.influences = std::move(source.influences);
  mesh.runs = {{0, material_sets ? static_cast<int>(source.material) : -1}};
  return mesh;
}

}  // namespace

RawAsset read_with_assimp(const MeshFile& file) {
  // A sound file takes assimp up to about 100 times its size, and a tenth of a second a megabyte.
  const std::uint64_t size = file.bytes.size();
  const DecoderLimits limits{512 + (256 * size >> 20), 10 + (2 * size >> 20)};
  auto scene = decode_in_helper<AssimpScene>(
      assimp_decoder, mended_for_assimp(file) + extension_of(file.path), limits, file.path);
  RawAsset asset;
  const std::vector<std::optional<UvSets>> uv_sets = read_materials(scene, file, asset);
  if (file.names_only) return asset;
  read_nodes(scene, file, asset);
  for (AssimpMesh& mesh : scene.meshes)
    asset.meshes.push_back(
        read_mesh(mesh, mesh.material < uv_sets.size() ? uv_sets[mesh.material] : std::nullopt, file));
  return asset;
}

}  // namespace headlight
