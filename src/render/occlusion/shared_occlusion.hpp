// Working out occlusion once for all the frames and contexts that have the same OcclusionJob.
#pragma once

#include <atomic>

#include "base/shared_cache.hpp"
#include "render/occlusion/occlusion.hpp"

namespace headlight {

struct SharedOcclusion {
  explicit SharedOcclusion(OcclusionJob wanted);

  const OcclusionJob job;
  /// The time that the result took. The first frame to use it adds this to its timings, and sets it to 0.
  std::atomic<double> unbilled_ms = 0;
  Lazy<Occlusion> result;
};

/// Null if the scene asks for no occlusion. It lasts while anyone holds it.
std::shared_ptr<SharedOcclusion> share_occlusion(const Scene& scene, const World& world);

}  // namespace headlight
