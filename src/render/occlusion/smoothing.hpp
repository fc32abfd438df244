// A limited number of directions leaves blotches on wide faces, which this takes out.
#pragma once

#include "render/occlusion/probes.hpp"

namespace headlight {

/// Averages each probe of a chart with those nearby, on any chart, that face the same way and see nearly as
/// much.
void smooth_charts(std::span<Probe> probes, float spacing);

}  // namespace headlight
