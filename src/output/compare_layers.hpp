// Comparing the data layers that are not images.
#pragma once

#include "image/compare.hpp"

namespace headlight {

struct LayerDifference {
  bool fails = false;
  std::string text;
  Image heat_map = {};  // empty unless two arrays of one size fail
};

/// Two .npy files of depths or of ids.
LayerDifference compare_arrays(const std::string& expected, const std::string& actual,
                               const Tolerance& tolerance);

/// Two .camera.json files.
LayerDifference compare_cameras(const std::string& expected, const std::string& actual);

}  // namespace headlight
