#include "format/read.hpp"

#include "base/input_file.hpp"
#include "format/read_tree.hpp"

namespace headlight {
namespace {

void read_over(Document& document, const Json& json, const Place& top) {
  for (const auto& entry : json.items()) keep_under_pbr_off(document, entry.key());
  read_tree(json, document, top);
}

void read_with_ancestors(Document& document, const std::string& path) {
  const bool piped = path == "-";
  const Origin origin{piped ? "standard input" : path, piped ? "" : fs::path(path).parent_path().string()};
  const Place top{origin};
  const Json json = parse_json(read_file(path), origin.name);
  document.sources.push_back(path);
  if (!json.is_object()) top.expected("a scene: an object with \"objects\"", json);
  // Before any other key, since a newer file may have keys that are unknown here.
  if (const Json format = json.value("format", Json(1));
      format.is_number() && format > scene_format_version) {
    top.at("format").fail(fmt::format("this headlight reads format {}, not {}; upgrade it",
                                      scene_format_version, json_text(format)));
  }
  const bool patches = json.contains("extends");
  if (patches) {
    FilePath parent;
    read_value(json["extends"], parent, top.at("extends"));
    const auto identity = identify_file(parent.path);
    if (!identity) top.at("extends").fail(fmt::format("there is no file {}", parent.path));
    for (const std::string& source : document.sources) {
      if (identify_file(source) == identity)
        top.at("extends").fail(fmt::format("{} extends itself in a cycle", source));
    }
    if (document.sources.size() > limits::nesting) {
      top.at("extends").fail(fmt::format("the chain is past the limit of {} deep", limits::nesting));
    }
    read_with_ancestors(document, parent.path);
  }
  read_over(document, json, Place{.origin = origin, .null_resets = patches});
  document.extends.reset();
}

}  // namespace

Document read_document(const std::string& path) {
  Document document;
  read_with_ancestors(document, path);
  return document;
}

void keep_under_pbr_off(Document& document, std::string_view key) {
  if (!document.under_pbr) return;
  std::erase_if(document.under_pbr->pairs,
                [&](const auto& pair) { return split(pair.first, '.')[0] == split(key, '.')[0]; });
}

void patch_document(Document& document, std::string_view text, const Origin& origin) {
  read_over(document, parse_json(text, origin.name), Place{.origin = origin, .null_resets = true});
}

}  // namespace headlight
