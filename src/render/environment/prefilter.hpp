// The environment, blurred as surfaces of rising roughness reflect it. This is the first factor of the split
// sum (Karis 2013, "Real Shading in Unreal Engine 4").
//
// Each level is an octahedral map (Cigolle et al. 2014), whose outermost texels lie on its edges, so that
// plain interpolation leaves no seam. Level 0 is sharp, and stands on the left of the atlas. The others are
// stacked on its right. The last, of roughness 1, is also what a matte surface gathers.
// shaders/environment.glsl reads them.
#pragma once

#include <memory>

#include "image/decode.hpp"

namespace headlight {

constexpr int rough_levels = 8;
constexpr int first_rough_side = 192;  // each level has half the side of the one before, down to the least
constexpr int least_rough_side = 32;

/// One equirectangular image, or the six faces of a cube.
using EnvironmentFaces = std::vector<std::shared_ptr<const Texture>>;

/// The atlas's texels, row by row, as OpenGL's RGB9_E5. `srgb` says that the faces' bytes are to be decoded.
std::string prefilter(const EnvironmentFaces& faces, bool srgb);

glm::ivec2 atlas_size(const EnvironmentFaces& faces);

/// The direction that the middle of a texel of an equirectangular image shows.
glm::vec3 equirectangular_direction(glm::ivec2 texel, glm::ivec2 size);

}  // namespace headlight
