// The clip, pose and variant of its mesh that an object's keys choose.
#pragma once

#include "mesh/pose.hpp"
#include "scene/scene.hpp"

namespace headlight {

/// Null if the object is at rest. A key given without a path goes to every object, so it is no error to set
/// `animation` on a shape, or `time` alone on a file that has no clips.
const Clip* clip_for(const Object& object, const PosableAsset& asset);

MeshAsset pose_for(const Object& object, const PosableAsset& asset);

/// The maps of the materials that the asset's meshes use, each image once.
std::vector<Map> shown_maps(const MeshAsset& asset);

}  // namespace headlight
