#include "format/write.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "format/read.hpp"
#include "format/write_tree.hpp"
#include "scene/walk.hpp"

namespace headlight {
namespace {

std::string laid_out(const Json& json, const std::string& indent) {
  constexpr std::size_t longest_line = 90;
  if (json.is_primitive() || json.empty()) return json_text(json);
  std::vector<std::string> items;
  for (const auto& entry : json.items()) {
    items.push_back((json.is_object() ? json_text(entry.key()) + ": " : "") +
                    laid_out(entry.value(), indent + "  "));
  }
  const std::string_view brackets = json.is_object() ? "{}" : "[]";
  const std::string line = joined(items, ", ");
  if (line.size() <= longest_line) return fmt::format("{}{}{}", brackets[0], line, brackets[1]);
  return fmt::format("{0}\n{1}  {2}\n{1}{3}", brackets[0], indent, joined(items, ",\n  " + indent),
                     brackets[1]);
}

/// Makes absolute each string in `json` that is one of the scene's `files`, seen from `folder`.
void make_absolute(Json& json, const std::string& folder, const std::vector<std::string>& files) {
  if (json.is_structured()) {
    for (Json& item : json) make_absolute(item, folder, files);
  } else if (json.is_string()) {
    const std::string path = fs::path(folder) / json.get<std::string>();
    if (std::ranges::contains(files, path)) json = fs::absolute(path).string();
  }
}

/// A swept value has no type until it is set, so only setting it shows which strings are paths.
RawValue with_absolute_paths(Scene scene, const std::string& key, const RawValue& value,
                             const Origin& origin) {
  if (value->is_number()) return value;
  set_by_key(scene, key, *value, origin);
  Json json = *value;
  make_absolute(json, origin.folder, files_named_in(scene));
  return std::make_shared<Json>(std::move(json));
}

}  // namespace

std::string readable_text(const Json& json) { return laid_out(json, "") + "\n"; }

std::string document_text(const Document& document) {
  Document portable = document;
  for (Sweep& sweep : portable.sweep) {
    if (sweep.values && sweep.key) {
      for (RawValue& value : *sweep.values)
        value = with_absolute_paths(document, sweep.key->items[0], value, sweep.origin);
    }
    if (!sweep.cases) continue;
    for (SweepCase& each : *sweep.cases) {
      for (auto& [key, value] : each.set.pairs)
        value = with_absolute_paths(document, key, value, sweep.origin);
    }
  }
  return readable_text(write_tree(portable));
}

std::string names_text(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "[ \n  " : ",\n  ") + json_text(name);
  return text + "\n]\n";
}

std::string camera_text(const Camera& camera) { return readable_text(write_tree(camera)); }

}  // namespace headlight
