// From a shape's name or a mesh file's path to an asset.
#pragma once

#include "mesh/pose.hpp"
#include "mesh/readers/readers.hpp"

namespace headlight {

RawAsset raw_shape(Shape shape, std::optional<int> segments);

/// The path's extension decides the format. The result has its placements, each of which shows something, and
/// only finite vertices.
RawAsset read_raw_asset(const MeshFile& file);

RawAsset read_raw_asset(const std::string& path, const std::vector<fs::path>& allowed_folders);

PosableAsset read_asset(const MeshFile& file, const PrepareOptions& options);

/// The files that read_asset() would find, without reading the geometry where the format allows that.
Companions companions_of(const std::string& path, const std::vector<fs::path>& allowed);

/// What a scene's "auto" values go by.
struct FormatConventions {
  bool z_up = false;
  bool pbr = false;  // its materials are metallic-roughness
  bool operator==(const FormatConventions&) const = default;
};
FormatConventions conventions_of(const std::string& path);

/// OBJ and FBX have either kind of material. Only the second function opens the file.
bool may_have_pbr_materials(const std::string& path);
bool has_pbr_materials(const std::string& path, const std::vector<fs::path>& allowed);

bool is_mesh_path(const std::string& path);

/// Refuses a path that is in no known format or cannot be opened.
void require_mesh_file(const std::string& path);

}  // namespace headlight
