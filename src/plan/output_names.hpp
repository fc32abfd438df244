// Output templates, such as "thumbs/{path}_{ks}.png".
#pragma once

#include <string>
#include <vector>

namespace headlight {

struct OutputName {
  std::string path;
  std::size_t fixed = 0;       // the length of the leading folders that have no placeholder
  bool named_by_user = false;  // or else it is a default name, or derived from an image's

  /// What it is called in a reference or diff folder.
  [[nodiscard]] std::string relative() const { return path.substr(fixed); }
  [[nodiscard]] std::string namesake_in(const std::string& folder) const;
};

/// Placeholders by name, with their values.
using Placeholders = std::vector<std::pair<std::string, std::string>>;

/// "{{" and "}}" are braces. Throws for a placeholder that is not offered.
OutputName expand_template(const std::string& pattern, const Placeholders& values);

/// Characters other than letters, digits and .+- become _, so that a label stays one name.
std::string file_label(std::string_view label);

/// Turns a name that is empty or only dots into underscores, so that it cannot lead out of its folder.
std::string without_climbing(std::string name);

/// The input's path below `root` (the working directory if empty), without its extension.
std::string path_below(const std::string& input, const std::string& root);

}  // namespace headlight
