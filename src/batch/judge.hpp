// Comparing images and data layers with their references.
#pragma once

#include <set>

#include "batch/request.hpp"
#include "batch/results.hpp"
#include "image/sheet.hpp"

namespace headlight {

struct Verdict {
  Comparison comparison;
  std::vector<std::string>
      cell_problems;  // of each frame in a file of several that failed; empty if it passed
};

struct Trial {
  std::string expected;
  std::string actual;
  const Image* pixels = nullptr;  // the actual image's, to spare reading them back
  std::string name;               // of its heat map, below the diff folder
  const SheetLayout* layout = nullptr;
  std::size_t cells = 0;
};

/// Writes the heat map of a failure if there is a diff folder, or replaces the reference if asked to.
Verdict judge(const Trial& trial, const ReferenceOptions& options);

/// The images and data layers anywhere below `folder`, by their paths from it. Throws if a part cannot be
/// read.
std::set<std::string> frame_files_below(const std::string& folder);

}  // namespace headlight
