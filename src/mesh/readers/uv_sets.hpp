// A mesh is drawn with two sets of texture coordinates, and a file may have more.
#pragma once

#include <array>

#include "scene/material.hpp"

namespace headlight {

/// The numbers in the file of the two sets.
using UvSets = std::array<std::size_t, 2>;

/// Picks the sets that the material's maps use, and renumbers each map's uv_set to match. Sets 0 and 1 keep
/// their places. A map on a third set is left out, with a reason.
UvSets choose_uv_sets(Material& material);

}  // namespace headlight
