// One result for all the frames and contexts that ask the same.
#pragma once

#include <atomic>

#include "base/shared_cache.hpp"
#include "render/occlusion/occlusion.hpp"

namespace headlight {

struct SharedOcclusion {
  explicit SharedOcclusion(OcclusionJob wanted);

  const OcclusionJob job;
  std::atomic<double> unbilled_ms = 0;  // the time that it took, until a frame has taken that as its own
  Lazy<Occlusion> result;
};

/// Null if the scene asks for no occlusion. It lasts while anyone holds it.
std::shared_ptr<SharedOcclusion> share_occlusion(const Scene& scene, const World& world);

}  // namespace headlight
