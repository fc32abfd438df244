// How much light each lobe of the pbr model reflects in all: the second factor of the split sum.
#pragma once

#include "render/environment/float_image.hpp"

namespace headlight {

constexpr int albedo_table_side = 24;

/// Columns go by the square root of NoV and rows by roughness, both from 0 to 1. The GGX lobe reflects
/// f0 * red + f90 * green, and the sheen lobe its colour times blue.
const FloatImage& albedo_table();

}  // namespace headlight
