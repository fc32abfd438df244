// One reader for each format. A new format is a function here and a row in load.cpp.
#pragma once

#include "base/error.hpp"
#include "mesh/companions.hpp"
#include "mesh/raw_asset.hpp"

namespace headlight {

struct MeshFile {
  std::string path;
  std::string_view bytes;
  Companions& companions;
  bool names_only = false;  // only the companions and materials are wanted, so geometry may be skipped
  std::optional<glm::dvec3> origin = {};  // to measure positions from, instead of the first vertex

  [[noreturn]] void fail(std::string_view problem) const { throw bad_input("{}: {}", path, problem); }
};

RawAsset read_off(const MeshFile& file);
RawAsset read_obj(const MeshFile& file);
RawAsset read_ply(const MeshFile& file);
RawAsset read_stl(const MeshFile& file);
RawAsset read_xyz(const MeshFile& file);
RawAsset read_gltf(const MeshFile& file);
RawAsset read_3mf(const MeshFile& file);
RawAsset read_with_assimp(const MeshFile& file);

/// These are far quicker than reading the file.
bool obj_has_pbr_materials(const MeshFile& file);
bool fbx_has_pbr_materials(const MeshFile& file);

}  // namespace headlight
