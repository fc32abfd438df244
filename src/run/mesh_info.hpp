// What the info command tells of one input.
#pragma once

#include "base/input_file.hpp"
#include "mesh/summary.hpp"

namespace headlight {

struct MeshInfo {
  std::string input;
  std::string format;
  std::optional<Error> error = {};  // with one, the rest is empty
  MeshSummary summary = {};
  std::string unit = {};
  std::vector<std::string> textures = {};
  std::vector<std::string> cameras = {};
  std::vector<std::pair<std::string, double>> animations = {};  // with their seconds
  std::vector<std::string> variants = {};
  std::vector<std::string> warnings = {};
};

/// `input` is a mesh file or a shape. Its textures are checked by their headers, and not decoded.
MeshInfo inspect_mesh(const std::string& input, const std::vector<fs::path>& allowed_folders);

}  // namespace headlight
