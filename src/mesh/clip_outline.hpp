// The space that a clip moves through, so that a camera can be fitted to it and then hold still.
#pragma once

#include "mesh/pose.hpp"

namespace headlight {

/// The outermost points of poses from all through the clip, as a mesh that is never drawn. Null if nothing
/// shows.
std::shared_ptr<const Mesh> clip_outline(const PosableAsset& asset, const Clip& clip);

}  // namespace headlight
