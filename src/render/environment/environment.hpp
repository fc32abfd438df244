// A scene's environment, ready for any number of frames and contexts.
#pragma once

#include "base/shared_cache.hpp"
#include "render/environment/prefilter.hpp"

namespace headlight {

class Environment {
 public:
  /// `baked` is what prefilter() would return, for an environment whose atlas is built into the program.
  explicit Environment(EnvironmentFaces images, std::string_view baked = "")
      : faces(std::move(images)), baked_(baked) {}

  /// As prefilter() gives it. The first call takes some tens of milliseconds.
  [[nodiscard]] std::string_view prefiltered(bool srgb) const {
    return !baked_.empty()
               ? baked_
               : std::string_view((srgb && faces[0]->radiance.empty() ? decoded_ : as_stored_).get());
  }

  const EnvironmentFaces faces;

 private:
  std::string_view baked_;
  mutable Lazy<std::string> as_stored_{[this] { return prefilter(faces, false); }};
  mutable Lazy<std::string> decoded_{[this] { return prefilter(faces, true); }};
};

}  // namespace headlight
