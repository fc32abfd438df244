#include "mesh/load.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "mesh/shapes.hpp"

namespace headlight {
namespace {

struct Format {
  std::string_view extension;
  RawAsset (*read)(const MeshFile&);
  FormatConventions conventions = {};
};

constexpr std::array<Format, 10> formats{{{".obj", read_obj},
                                          {".off", read_off},
                                          {".ply", read_ply},
                                          {".stl", read_stl, {.z_up = true}},
                                          {".gltf", read_gltf, {.pbr = true}},
                                          {".glb", read_gltf, {.pbr = true}},
                                          {".fbx", read_with_assimp},
                                          {".dae", read_with_assimp},
                                          {".3mf", read_3mf, {.z_up = true}},
                                          {".3ds", read_with_assimp}}};

const Format* find_format(const std::string& path) {
  const std::string extension = extension_of(path);
  const auto* found = std::find_if(formats.begin(), formats.end(),
                                   [&](const Format& each) { return each.extension == extension; });
  return found != formats.end() ? found : nullptr;
}

const Format& format_of(const std::string& path) {
  if (const Format* format = find_format(path)) return *format;
  std::vector<std::string> known;
  known.reserve(formats.size());
  for (const Format& format : formats) known.emplace_back(format.extension);
  throw bad_input("{}: not a known mesh format; these are: {}", path, joined(known, " "));
}

RawAsset read_raw(const MeshFile& file) {
  const Format& format = format_of(file.path);
  if (file.bytes.empty()) throw bad_input("{}: the file is empty", file.path);
  if (file.bytes.starts_with("version https://git-lfs")) {
    throw bad_input("{}: this is a Git LFS pointer, not the mesh; run \"git lfs pull\"", file.path);
  }
  return format.read(file);
}

bool is_finite(const glm::dmat4& matrix) {
  const glm::dvec4 sizes =
      glm::abs(matrix[0]) + glm::abs(matrix[1]) + glm::abs(matrix[2]) + glm::abs(matrix[3]);
  return sizes.x + sizes.y + sizes.z + sizes.w < 1e60;
}

MeshAsset prepare_asset(RawAsset raw, const NormalOptions& normals, const std::string& name) {
  if (!raw.instances) {
    raw.instances.emplace();
    for (std::size_t mesh = 0; mesh < raw.meshes.size(); ++mesh) raw.instances->push_back({mesh});
  }
  MeshAsset asset{
      std::vector<Mesh>(raw.meshes.size()), {}, std::move(raw.materials), std::move(raw.warnings)};
  std::vector<GeometryCount> counts;
  counts.reserve(raw.meshes.size());
  for (const RawMesh& mesh : raw.meshes) counts.push_back(mesh.count());
  for (const Instance& instance : *raw.instances) {
    if (raw.meshes[instance.mesh].faces.corners.empty()) continue;
    if (!is_finite(instance.transform)) throw bad_input("{}: a node's transform is not finite", name);
    asset.instances.push_back(instance);
    asset.count.add(counts[instance.mesh]);
  }
  if (asset.instances.empty())
    throw bad_input("{}: the file has no geometry{}", name,
                    asset.warnings.empty() ? "" : " (" + asset.warnings[0] + ")");
  require_within_limits(asset.count, name);
  parallel_for(raw.meshes.size(), [&](std::size_t i) {
    if (!raw.meshes[i].faces.corners.empty())
      asset.meshes[i] = prepare(std::move(raw.meshes[i]), normals, asset.materials.size());
  });
  return asset;
}

}  // namespace

MeshAsset read_asset(const MeshFile& file, const NormalOptions& normals) {
  RawAsset raw = read_raw(file);
  const bool one_origin = !raw.meshes.empty() && !raw.instances;
  const glm::dvec3 origin = one_origin ? raw.meshes[0].origin.value_or(glm::dvec3(0)) : glm::dvec3(0);
  const bool measured_from_first_vertex = one_origin && raw.meshes[0].origin && !file.origin;
  MeshAsset asset = prepare_asset(std::move(raw), normals, file.path);
  if (!measured_from_first_vertex) return asset;
  // A first vertex that nothing uses, such as a placeholder at zero, may be too far away to measure from.
  const Mesh& mesh = asset.meshes[asset.instances[0].mesh];
  const glm::dvec3 centre = mesh.to_file[3];
  if (glm::distance(centre, origin) <= 100 * mesh.radius * mesh.to_file[0].x) return asset;
  return read_asset({file.path, file.bytes, file.companions, false, centre}, normals);
}

MeshAsset shape_asset(Shape shape, std::optional<int> segments, const NormalOptions& normals) {
  RawAsset raw;
  raw.meshes.push_back(make_shape(shape, segments));
  return prepare_asset(std::move(raw), normals, "a shape");
}

Companions companions_of(const std::string& path, const std::vector<fs::path>& allowed) {
  Companions companions(path, allowed);
  use_regular_file(path, [&](std::string_view bytes) { read_raw({path, bytes, companions, true}); });
  return companions;
}

FormatConventions conventions_of(const std::string& path) {
  const Format* format = find_format(path);
  return format != nullptr ? format->conventions : FormatConventions();
}

bool is_mesh_path(const std::string& path) { return find_format(path) != nullptr; }

void require_mesh_file(const std::string& path) {
  require_readable(path);
  format_of(path);
}

}  // namespace headlight
