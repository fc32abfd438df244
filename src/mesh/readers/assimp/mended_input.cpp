// Changes to a file's bytes that keep its meaning, and let assimp 5.2 and 5.4 read what they otherwise would
// not.
#include <algorithm>

#include "base/input_file.hpp"
#include "base/text.hpp"
#include "mesh/readers/assimp/parts.hpp"

namespace headlight {
namespace {

/// assimp passes over a property whose type is "Visibility". This gives it the type "Number". In a binary
/// file, the empty label after the type grows to keep every offset as it is.
std::string mended_fbx(std::string_view fbx) {
  using namespace std::string_view_literals;
  if (fbx.starts_with("Kaydara FBX Binary"))
    return replaced(fbx, "S\12\0\0\0VisibilityS\0\0\0\0S"sv, "S\6\0\0\0NumberS\4\0\0\0    S"sv);
  return replaced(fbx, R"("Visibility", "Visibility")", R"("Visibility", "Number")");
}

/// Calls visit(tag) with the text from each "<" to its ">".
template <class Visit>
void for_each_tag(std::string_view xml, const Visit& visit) {
  for (std::size_t at = xml.find('<'); at != std::string_view::npos;) {
    const std::size_t end = xml.find('>', at);
    if (end == std::string_view::npos) return;
    visit(xml.substr(at, end + 1 - at));
    at = xml.find('<', end);
  }
}

/// Empty if the tag has no such attribute.
std::string_view attribute_of(std::string_view tag, std::string_view name) {
  const std::size_t at = tag.find(fmt::format(" {}=\"", name));
  if (at == std::string_view::npos) return {};
  tag.remove_prefix(at + name.size() + 3);
  return tag.substr(0, tag.find('"'));
}

/// Which of a mesh's sets of texture coordinates each name is bound to, counted from 0. A name that is bound
/// to different sets has none.
std::map<std::string_view, std::optional<double>> bound_uv_sets(std::string_view xml) {
  std::map<std::string_view, std::optional<double>> sets;
  double lowest = 1;  // some exporters count from 1
  for_each_tag(xml, [&](std::string_view tag) {
    if (tag.starts_with("<input ") && attribute_of(tag, "semantic") == "TEXCOORD")
      lowest = std::min(lowest, parse_number(attribute_of(tag, "set")).value_or(0));
    if (!tag.starts_with("<bind_vertex_input ")) return;
    const double set = parse_number(attribute_of(tag, "input_set")).value_or(0);
    std::optional<double>& known = sets.try_emplace(attribute_of(tag, "semantic"), set).first->second;
    if (known != set) known.reset();
  });
  for (auto& [name, set] : sets) {
    if (set) set = std::max(*set - lowest, 0.0);
  }
  return sets;
}

/// assimp 5.2 ignores bind_vertex_input, and takes a number in the texture's "texcoord" for its set. So the
/// bound set is written there. It also refuses blanks at the start of a colour.
std::string mended_collada(std::string_view xml) {
  if (xml.starts_with("PK")) return std::string(xml);  // an archive
  const std::map<std::string_view, std::optional<double>> sets = bound_uv_sets(xml);
  std::string mended;
  std::string_view rest = xml;
  const auto replace = [&](const char* from, std::size_t length, const std::string& with) {
    mended.append(rest.data(), from).append(with);
    rest.remove_prefix(from + length - rest.data());
  };
  for_each_tag(xml, [&](std::string_view tag) {
    const std::size_t end = tag.data() + tag.size() - xml.data();
    if (tag.starts_with("<color"))
      replace(xml.data() + end, std::min(xml.find_first_not_of(" \t\r\n", end), xml.size()) - end, "");
    const std::string_view name = tag.starts_with("<texture ") ? attribute_of(tag, "texcoord") : "";
    if (const auto bound = sets.find(name); !name.empty() && bound != sets.end() && bound->second)
      replace(name.data(), name.size(), fmt::format("set {}", *bound->second));
  });
  return mended.append(rest);
}

}  // namespace

std::string mended_for_assimp(const MeshFile& file) {
  const std::string extension = extension_of(file.path);
  if (extension == ".fbx") return mended_fbx(file.bytes);
  return extension == ".dae" ? mended_collada(file.bytes) : std::string(file.bytes);
}

}  // namespace headlight
