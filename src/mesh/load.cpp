#include "mesh/load.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "mesh/readers/scanner.hpp"
#include "mesh/repair.hpp"
#include "mesh/shapes.hpp"
#include "scene/fields.hpp"

namespace headlight {
namespace {

struct Format {
  std::string_view extension;
  RawAsset (*read)(const MeshFile&);
  FormatConventions conventions = {};
  bool (*has_pbr_materials)(const MeshFile&) = nullptr;  // for a format that has either kind
};

constexpr std::array<Format, 11> formats{{{".obj", read_obj, {}, obj_has_pbr_materials},
                                          {".off", read_off},
                                          {".ply", read_ply},
                                          {".stl", read_stl, {.z_up = true}},
                                          {".xyz", read_xyz},
                                          {".gltf", read_gltf, {.pbr = true}},
                                          {".glb", read_gltf, {.pbr = true}},
                                          {".fbx", read_with_assimp, {}, fbx_has_pbr_materials},
                                          {".dae", read_with_assimp},
                                          {".3mf", read_3mf, {.z_up = true}},
                                          {".3ds", read_with_assimp}}};

const Format* find_format(const std::string& path) {
  const auto* found = std::ranges::find(formats, extension_of(path), &Format::extension);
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

void require_joints(const RawAsset& asset, const MeshFile& file) {
  std::vector<std::size_t> joints_used(asset.meshes.size());
  for (std::size_t mesh = 0; mesh < asset.meshes.size(); ++mesh) {
    for (const Influence& influence : asset.meshes[mesh].influences)
      joints_used[mesh] = std::max(joints_used[mesh], std::size_t{influence.joint} + 1);
  }
  for (const Placement& placement : *asset.placements) {
    if (placement.skin != no_index && joints_used[placement.mesh] > asset.rig.skins[placement.skin].size())
      file.fail(index_problem(static_cast<std::int64_t>(joints_used[placement.mesh] - 1),
                              asset.rig.skins[placement.skin].size(), "joints"));
  }
}

}  // namespace

RawAsset read_raw_asset(const MeshFile& file) {
  RawAsset asset = read_raw(file);
  std::size_t unsound = 0;
  for (RawMesh& mesh : asset.meshes) unsound += drop_unsound_vertices(mesh);
  if (unsound > 0) {
    asset.warnings.push_back(
        fmt::format("{}: drawn without the position or colour of {} {}, where it is not a finite number",
                    file.path, unsound, unsound == 1 ? "vertex" : "vertices"));
  }
  std::set<std::string> said;
  std::erase_if(asset.warnings, [&](const std::string& warning) { return !said.insert(warning).second; });
  if (!asset.placements) {
    asset.placements.emplace();
    for (std::size_t mesh = 0; mesh < asset.meshes.size(); ++mesh) asset.placements->push_back({mesh});
  }
  std::erase_if(*asset.placements,
                [&](const Placement& each) { return asset.meshes[each.mesh].faces.corners.empty(); });
  if (asset.placements->empty()) {
    if (asset.warnings.empty()) file.fail("the file has no geometry");
    const std::string cause =
        replaced(asset.warnings.back(), file.path + ": drawn without ", "it cannot use ");
    file.fail(fmt::format("the file has no geometry ({})", cause));
  }
  require_joints(asset, file);
  if (asset.group_names.empty()) asset.group_names.emplace_back();
  std::ranges::replace(asset.group_names, "", fs::path(file.path).stem().string());
  return asset;
}

RawAsset read_raw_asset(const std::string& path, const std::vector<fs::path>& allowed_folders) {
  require_mesh_file(path);
  RawAsset asset;
  Companions companions(path, allowed_folders);
  use_regular_file(path, [&](std::string_view bytes) { asset = read_raw_asset({path, bytes, companions}); });
  return asset;
}

PosableAsset read_asset(const MeshFile& file, const PrepareOptions& options) {
  RawAsset raw = read_raw_asset(file);
  const std::size_t first = raw.placements->front().mesh;
  const std::optional<glm::dvec3> origin = raw.meshes[first].origin;
  PosableAsset asset = make_posable(std::move(raw), options, file.path);
  if (!origin || file.origin) return asset;
  // A first vertex that nothing uses, such as a placeholder at zero, may be too far away to measure from.
  const Mesh& mesh = *asset.rigid_meshes[first];
  const glm::dvec3 centre = mesh.to_file[3];
  if (glm::distance(centre, *origin) <= 100 * mesh.radius * mesh.to_file[0].x) return asset;
  return read_asset({file.path, file.bytes, file.companions, false, centre}, options);
}

RawAsset raw_shape(Shape shape, std::optional<int> segments) {
  RawAsset raw;
  raw.meshes.push_back(make_shape(shape, segments));
  raw.placements = {{Placement()}};
  raw.group_names = {word_for(shape)};
  return raw;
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

bool may_have_pbr_materials(const std::string& path) {
  const Format* format = find_format(path);
  return format != nullptr && format->has_pbr_materials != nullptr;
}

bool has_pbr_materials(const std::string& path, const std::vector<fs::path>& allowed) {
  bool found = false;
  try {
    if (!may_have_pbr_materials(path)) return false;
    Companions companions(path, allowed);
    use_regular_file(path, [&](std::string_view bytes) {
      found = format_of(path).has_pbr_materials({path, bytes, companions, true});
    });
  } catch (const Error&) {
    return false;  // loading it for a frame will give the reason
  }
  return found;
}

bool is_mesh_path(const std::string& path) { return find_format(path) != nullptr; }

void require_mesh_file(const std::string& path) {
  require_readable(path);
  format_of(path);
}

}  // namespace headlight
