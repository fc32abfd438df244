// The rules that span several keys. Each key's own type and range are checked as it is read.
#pragma once

#include "scene/scene.hpp"

namespace headlight {

/// Throws an Error that starts with the offending key's path.
void validate(const Scene& scene);

/// Warnings about keys that are valid, but do nothing where they stand.
std::vector<std::string> idle_keys(const Scene& scene);

/// Why `name` is none of the scene's materials.
std::string unknown_material(const Scene& scene, const std::string& name);

}  // namespace headlight
