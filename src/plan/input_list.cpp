#include "plan/input_list.hpp"

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "mesh/load.hpp"
#include "mesh/shapes.hpp"

namespace headlight {

std::vector<std::string> with_folders_opened(const std::vector<std::string>& inputs) {
  std::vector<std::string> opened;
  for (const std::string& input : inputs) {
    if (std::error_code ignored; shape_named(input) || !fs::is_directory(input, ignored)) {
      opened.push_back(input);
      continue;
    }
    const std::size_t before = opened.size();
    for (const std::string& name : files_below(input)) {
      if (is_mesh_path(name) && !("/" + name).contains("/.")) opened.push_back(fs::path(input) / name);
    }
    if (opened.size() == before)
      throw bad_input("{}: there is no mesh file in this folder or below it", input);
  }
  return opened;
}

std::vector<std::string> read_input_list(const std::string& path) {
  const std::string bytes = read_file(path);
  const std::string_view text = utf8_text(bytes, path);
  if (text.contains('\0'))
    throw bad_input("--from {}: give one input a line; with find, use -print, not -print0", path);
  std::vector<std::string> inputs;
  for (const std::string_view line : split(text, text.contains('\n') ? '\n' : '\r')) {
    std::string_view name = trimmed(line);
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    // A file may really have such a name.
    if (name != line && identify_file(std::string(line))) name = line;
    if (!name.empty() && (name[0] != '#' || identify_file(std::string(name)))) inputs.emplace_back(name);
  }
  return inputs;
}

}  // namespace headlight
