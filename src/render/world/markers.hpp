// Light markers: a ball where a light is, or an arrow along the way that it travels.
#pragma once

#include "render/world/world.hpp"

namespace headlight {

/// Adds them to a world whose objects lie in `bounds`. Returns `view` with its fitted clipping planes moved
/// apart to hold them.
View add_light_markers(World& world, const Scene& scene, const Sphere& bounds, View view);

}  // namespace headlight
