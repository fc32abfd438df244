// The scene's environment on the device, with its prefiltered copy for rough surfaces.
#pragma once

#include "render/device/lighting.hpp"

namespace headlight {

class EnvironmentPass {
 public:
  /// Uploads only what the frame reads, and only when it has changed.
  EnvironmentMaps run(RenderDevice& device, const Frame& frame, const Assets& assets);

 private:
  std::shared_ptr<const char> uploaded_;
  GlTexture prefiltered_;
  GlTexture albedo_table_;
};

}  // namespace headlight
