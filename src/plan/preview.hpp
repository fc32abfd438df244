// The scene that a mesh or a shape is shown in when there is no --scene.
#pragma once

#include "plan/request.hpp"

namespace headlight {

/// configs/preview.json, with the other preview files over it where the request calls for them.
Document preview_document(const Request& request);

}  // namespace headlight
