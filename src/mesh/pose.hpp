// From a file that has been read to the placed meshes of one pose and variant. Any number of them share the
// one reading, and the meshes that only move.
#pragma once

#include "mesh/prepare.hpp"
#include "mesh/raw_asset.hpp"

namespace headlight {

struct PosableAsset {
  std::string name;
  RawAsset raw;                                           // it keeps only the meshes that deform
  std::vector<std::shared_ptr<const Mesh>> rigid_meshes;  // by their index in `raw`; null for the others
  PrepareOptions options;
  GeometryCount count;
  std::shared_ptr<const std::vector<std::string>> group_names;  // taken out of `raw`, for its poses to share
};

/// `raw` has its placements, and each shows something. Messages start with `name`.
PosableAsset make_posable(RawAsset raw, const PrepareOptions& options, const std::string& name);

/// A null clip gives the default pose, and a null variant the usual materials.
MeshAsset pose_asset(const PosableAsset& asset, const Clip* clip, double time, const Variant* variant);

}  // namespace headlight
