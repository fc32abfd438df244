// The scene that meshes and shapes are shown in.
#pragma once

#include "plan/request.hpp"

namespace headlight {

/// The scene that --scene names, or else the built-in preview with its lights adapted to the request.
Document scene_for_meshes(const Request& request);

}  // namespace headlight
