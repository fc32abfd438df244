// The clip, pose and variant of its mesh that an object's keys choose.
#pragma once

#include "mesh/pose.hpp"
#include "scene/scene.hpp"

namespace headlight {

/// A shape has no clips, and `time` alone leaves a file without any at rest, since a bare key goes to every
/// object.
const Clip* clip_for(const Object& object, const PosableAsset& asset);

MeshAsset pose_for(const Object& object, const PosableAsset& asset);

/// The maps of the materials that the asset's meshes use, each image once.
std::vector<Map> shown_maps(const MeshAsset& asset);

}  // namespace headlight
