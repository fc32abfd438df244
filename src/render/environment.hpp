// The scene's environment on the device, and its blurred copy for rough surfaces.
#pragma once

#include "render/toolkit.hpp"

namespace headlight {

class Environment {
 public:
  /// Binds the scene's environment, if it has one, and fills in the frame's uniforms.
  void update(Drawing& drawing, const Assets& assets);

 private:
  void blur(Drawing& drawing);

  std::vector<std::shared_ptr<const Texture>> faces_;  // what `blurred_` was made from
  bool srgb_ = false;
  Target blurred_;
};

}  // namespace headlight
