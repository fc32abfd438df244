// The environment pass: the scene's environment on the device, and its prefiltered copy for rough surfaces.
#pragma once

#include "render/device/lighting.hpp"

namespace headlight {

class EnvironmentPass {
 public:
  /// Prefilters only if the lighting model reads the result, and the images or their gamma have changed.
  EnvironmentMaps run(RenderDevice& device, const Frame& frame, const Assets& assets);

 private:
  using Faces = std::vector<std::shared_ptr<const Texture>>;

  std::pair<Faces, bool> prefiltered_from_;  // the images, and whether they were taken as sRGB
  Target prefiltered_;
};

}  // namespace headlight
