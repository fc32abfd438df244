// Comparing images and data layers with their references.
#pragma once

#include <set>

#include "image/compare.hpp"
#include "image/sheet.hpp"

namespace headlight {

struct ReferenceOptions {
  std::string folder;  // empty for no comparison
  bool update = false;
  std::string diff_folder;
  std::string diff_file;  // instead of the folder, for one pair; it is written even if they match
  Tolerance tolerance;
};

/// One file against its reference.
struct Comparison {
  std::string expected;
  std::string actual;
  std::optional<Difference> difference = {};  // none if they could not be compared
  std::string problem = {};                   // empty if it passed
  bool updated = false;                       // the reference has been replaced
  std::string figures = {};                   // how far apart they are, in words
  /// If a sheet or an animation failed: what is wrong with each of its frames, or nothing.
  std::vector<std::string> cell_problems = {};
};

struct FilePair {
  std::string expected;
  std::string actual;
  const Image* pixels = nullptr;  // the actual image's, to spare reading them back
  std::string name;               // of its heat map, below the diff folder
  const SheetLayout* layout = nullptr;
  std::size_t cells = 0;
};

/// Writes the heat map of a failure if there is a diff folder, or replaces the reference if asked to.
Comparison compare_files(const FilePair& pair, const ReferenceOptions& options);

/// Where the heat map of a file of this name goes. It is always a PNG.
std::string diff_path(const std::string& name);

/// The images and data layers anywhere below `folder`, by their paths from it. Throws if a part cannot be
/// read.
std::set<std::string> frame_files_below(const std::string& folder);

}  // namespace headlight
