// The rules that span several keys. Each key's own type and range are checked as it is read.
#pragma once

#include "scene/scene.hpp"

namespace headlight {

/// Throws an Error that starts with the offending key's path.
void validate(const Scene& scene);

}  // namespace headlight
