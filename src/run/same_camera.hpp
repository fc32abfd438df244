// Fitting one camera to all the inputs, for --same-camera.
#pragma once

#include "plan/plan.hpp"

namespace headlight {

/// As make_plan(). If the request asks for one camera, every input is also loaded, in any shard, for its
/// outline. One that fails is left out here, and reported by its own frames.
Plan make_framed_plan(Request request);

}  // namespace headlight
