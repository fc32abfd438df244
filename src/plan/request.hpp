// What the user asked for, with the command line's syntax already read.
#pragma once

#include <filesystem>

#include "format/document.hpp"
#include "output/comparison.hpp"

namespace headlight {

struct Setting {
  std::string key;
  RawValue value;
  Origin origin;
};

struct Request {
  bool grid = false;
  std::vector<std::string> inputs;
  std::string input_list;  // the file that --from read
  std::string scene;
  std::vector<Setting> settings;
  std::vector<Sweep> sweeps;
  std::string cameras;  // a transforms.json to read
  bool animate = false;
  bool same_camera = false;
  std::vector<std::filesystem::path> allowed_folders;  // from --allow, with their links resolved

  std::string output;
  std::string cells;
  std::string transforms;
  std::string against;        // the image that a grid's cells are compared with
  glm::ivec2 cell_size{256};  // where the scene gives no size
  std::string root;
  std::string timings;  // empty for the default name
  bool no_timings = false;
  std::vector<std::string> reports;

  int jobs = 1;
  std::string device = "auto";
  int shard = 1;
  int shards = 1;
  bool resume = false;
  bool strict = false;
  ReferenceOptions reference;
};

}  // namespace headlight
