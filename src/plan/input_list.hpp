// The ways to name many inputs at once: a folder, or a list in a file.
#pragma once

#include <string>
#include <vector>

namespace headlight {

/// Replaces each folder with the mesh files below it, in sorted order. Hidden files and folders are left out.
std::vector<std::string> with_folders_opened(const std::vector<std::string>& inputs);

/// The inputs in a --from file: one a line, without blank lines and # comments.
std::vector<std::string> read_input_list(const std::string& path);

}  // namespace headlight
