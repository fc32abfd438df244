// A frame, once it has come back from the device.
#pragma once

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "render/world/bounds.hpp"

namespace headlight {

/// Shader invocations of a full draw, where the driver's counts are true.
struct Invocations {
  std::optional<std::uint64_t> vertices;
  std::optional<std::uint64_t> fragments;
};

/// The arrays that data layers are made from. Each holds one sample from each pixel's centre.
struct LayerBuffers {
  bool depth = false;
  bool ids = false;
  bool normals = false;
};

struct RenderedFrame {
  Image image;
  View view;
  // Each of these three is empty unless its LayerBuffers flag was set.
  std::vector<float> depth;
  std::vector<std::uint32_t> ids;  // of groups
  Image normals;
  std::vector<ObjectGroups> groups;

  std::size_t triangles = 0;  // of the scene, before any culling
  FrameTimes times;
  Invocations invocations;
  BlankReason blank_reason;     // in case the picture turns out blank
  std::string picture_warning;  // that it is blank, or nearly so
  std::vector<std::string> warnings;
  std::optional<Error> failure;  // of a pass that it shared with other frames
};

}  // namespace headlight
