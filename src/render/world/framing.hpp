// Fitting a camera to what is drawn.
#pragma once

#include "render/world/bounds.hpp"

namespace headlight {

/// `bounds` is the sphere round `framed`, and the clipping planes are fitted to `everything`.
View frame_view(const Camera& camera, std::span<const PlacedMesh> framed, const Sphere& bounds,
                const Sphere& everything, glm::ivec2 size);

}  // namespace headlight
