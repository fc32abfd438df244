// A scene's environment, ready for any number of frames and contexts.
#pragma once

#include "base/shared_cache.hpp"
#include "render/environment/prefilter.hpp"

namespace headlight {

class Environment {
 public:
  explicit Environment(EnvironmentFaces images) : faces(std::move(images)) {}

  /// Made by the first call, which takes some tens of milliseconds.
  [[nodiscard]] const FloatImage& prefiltered(bool srgb) const {
    return (srgb && faces[0]->radiance.empty() ? decoded_ : as_stored_).get();
  }

  const EnvironmentFaces faces;

 private:
  mutable Lazy<FloatImage> as_stored_{[this] { return prefilter(faces, false); }};
  mutable Lazy<FloatImage> decoded_{[this] { return prefilter(faces, true); }};
};

}  // namespace headlight
