#include "plan/output_names.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"

namespace headlight {

std::string OutputName::namesake_in(const std::string& folder) const { return fs::path(folder) / relative(); }

OutputName expand_template(const std::string& pattern, const Placeholders& values) {
  OutputName result;
  bool varies = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if ((c == '{' || c == '}') && pattern[at + 1] == c) {
      ++at;
    } else if (c == '{') {
      const std::size_t close = pattern.find('}', at);
      if (close == std::string::npos)
        throw bad_input("{}: a {{ is never closed; write {{{{ for a brace", pattern);
      const std::string name = pattern.substr(at + 1, close - at - 1);
      const auto found = std::ranges::find(values, name, &Placeholders::value_type::first);
      if (found == values.end()) {
        std::vector<std::string> names;
        for (const auto& value : values) names.push_back(value.first);
        throw bad_input("{}: {{{}}} is unknown, or differs within one file; {}", pattern, name,
                        suggestion(name, names));
      }
      result.path += found->second;
      varies = true;
      at = close;
      continue;
    }
    result.path += c;
    if (c == '/' && !varies) result.fixed = result.path.size();
  }
  return result;
}

std::string without_climbing(std::string name) {
  if (name.find_first_not_of('.') == std::string::npos)
    name.assign(std::max<std::size_t>(name.size(), 1), '_');
  return name;
}

std::string file_label(std::string_view label) {
  std::string name = valid_utf8(label);
  const auto is_unsafe = [](unsigned char c) {
    return c < 128 && std::isalnum(c) == 0 && c != '.' && c != '+' && c != '-';
  };
  std::ranges::replace_if(name, is_unsafe, '_');
  return without_climbing(name);
}

std::string path_below(const std::string& input, const std::string& root) {
  const fs::path base = fs::absolute(root.empty() ? "." : root).lexically_normal();
  fs::path below = fs::absolute(input).lexically_normal().lexically_relative(base);
  std::error_code ignored;
  if (below.empty() || *below.begin() == "..") {  // perhaps only by way of a link
    below = fs::relative(fs::absolute(input).parent_path(), base, ignored) / fs::path(input).filename();
  }
  if (below.empty() || *below.begin() == "..") {
    throw bad_input("{} is not below {}, so it has no {{path}}; give --root a folder that holds it", input,
                    root.empty() ? "the working directory" : root);
  }
  return (below.parent_path() / without_climbing(below.stem())).lexically_normal();
}

}  // namespace headlight
