// A frame, once it has come back from the device.
#pragma once

#include "base/error.hpp"
#include "gl/timeline.hpp"
#include "render/bounds.hpp"

namespace headlight {

/// Shader invocations of a full draw, where the driver's counts are true.
struct Invocations {
  std::optional<std::uint64_t> vertices;
  std::optional<std::uint64_t> fragments;
};

struct Rendered {
  Image image;
  View view;
  // From one sample at each pixel's centre. Each is there only if a layer needs it.
  std::vector<float> depth;
  std::vector<std::uint32_t> ids;
  Image normals;

  FrameTimes times;
  Invocations invocations;
  Blankness blankness;  // has a reason only if nothing is visible
  std::vector<std::string> warnings;
  std::optional<Error> failure;  // of a pass that it shared with other frames
};

}  // namespace headlight
