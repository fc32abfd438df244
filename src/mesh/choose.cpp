#include "mesh/choose.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace headlight {

std::string text_of(const NameOrIndex& wanted) {
  const int* index = std::get_if<int>(&wanted);
  return index != nullptr ? std::to_string(*index) : std::get<std::string>(wanted);
}

std::size_t choose_among(const std::vector<std::string>& names, const NameOrIndex& wanted,
                         std::string_view kind, const std::string& file) {
  const std::string text = text_of(wanted);
  const std::size_t by_name = std::ranges::find(names, text) - names.begin();
  std::size_t by_index = 0;
  while (by_index < names.size() && std::to_string(by_index) != text) ++by_index;
  const bool index_first = std::holds_alternative<int>(wanted);
  for (const std::size_t found : {index_first ? by_index : by_name, index_first ? by_name : by_index}) {
    if (found < names.size()) return found;
  }
  if (names.empty()) throw bad_input("{}: it has no {} at all", file, kind);
  constexpr std::size_t most_listed = 100;
  std::vector<std::string> listed;
  for (std::size_t i = 0; i < std::min(names.size(), most_listed); ++i)
    listed.push_back(names[i].empty() ? std::to_string(i) : fmt::format("{} {}", i, excerpt(names[i])));
  if (names.size() > most_listed) listed.emplace_back("and more, which \"headlight info\" lists");
  throw bad_input("{}: there is no {} {}; it has {}", file, kind, index_first ? text : excerpt(text),
                  joined(listed, ", "));
}

const Clip& choose_clip(const Rig& rig, const NameOrIndex& wanted, const std::string& file) {
  const Clip& clip = choose(rig.clips, wanted, "animation", file);
  if (!clip.problem.empty()) throw bad_input("{}", clip.problem);
  return clip;
}

}  // namespace headlight
