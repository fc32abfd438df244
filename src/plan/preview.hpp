// The scene that meshes and shapes are shown in.
#pragma once

#include "plan/request.hpp"

namespace headlight {

/// That of --scene, or else the preview, as it suits the request.
Document scene_for_meshes(const Request& request);

}  // namespace headlight
