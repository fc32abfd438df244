// Refusing a sweep whose frames would all be the same picture.
#pragma once

#include "format/sweep.hpp"

namespace headlight {

/// Throws for an axis that sets only what none of `models` reads.
void refuse_unread_axes(const std::vector<Axis>& axes, const std::vector<LightingModel>& models);

}  // namespace headlight
