#include "format/read.hpp"

#include "base/embedded.hpp"
#include "base/input_file.hpp"
#include "format/read_tree.hpp"

namespace headlight {
namespace {

void read_over(Document& document, const Json& json, const Place& top) {
  for (const auto& entry : json.items()) make_way_for(document, entry.key(), entry.value());
  read_tree(json, document, top);
  document.extends.reset();
}

void read_with_ancestors(Document& document, const SceneSource& source);

void read_parent(Document& document, const Json& name, const Place& place) {
  SceneSource parent;
  read_value(name, parent, place);
  if (const auto* file = std::get_if<FilePath>(&parent)) {
    const auto identity = identify_file(file->path);
    if (!identity)
      place.fail(fmt::format("there is no file {}; the built-in scenes are {}", file->path,
                             joined(word_list<BuiltInScene>(), ", ")));
    for (const std::string& source : document.sources) {
      if (identify_file(source) == identity) place.fail(fmt::format("{} extends itself in a cycle", source));
    }
    if (document.sources.size() > limits::nesting)
      place.fail(fmt::format("the chain is past the limit of {} deep", limits::nesting));
  }
  read_with_ancestors(document, parent);
}

void read_built_in(Document& document, const std::string& name) {
  const Origin origin{"the " + name + " scene", ""};
  const Json json = parse_json(embedded_file("configs/" + name + ".json"), origin.name);
  if (json.contains("extends")) read_built_in(document, json["extends"]);
  read_over(document, json, {.origin = origin, .null_resets = true});
  document.built_in_camera = document.camera;
}

void read_with_ancestors(Document& document, const SceneSource& source) {
  if (const auto* built_in = std::get_if<BuiltInScene>(&source))
    return read_built_in(document, word_for(*built_in));
  const std::string& path = std::get<FilePath>(source).path;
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
  if (patches) read_parent(document, json["extends"], top.at("extends"));
  read_over(document, json, Place{.origin = origin, .null_resets = patches});
}

/// A built-in scene's three-quarter view would orbit the eye away from where the user puts it. So the
/// camera's angles and zoom go back to their defaults, unless the user has changed them too.
void make_way_for_own_eye(Document& document) {
  if (!document.built_in_camera) return;
  for (double Camera::* member : {&Camera::azimuth, &Camera::elevation, &Camera::fov, &Camera::zoom}) {
    if (document.camera.*member == *document.built_in_camera.*member)
      document.camera.*member = Camera().*member;
  }
  document.built_in_camera.reset();
}

}  // namespace

SceneSource scene_named(const std::string& name, const std::string& path) {
  const std::vector<std::string> names = word_list<BuiltInScene>();
  const auto found = std::ranges::find(names, name);
  if (found == names.end() || identify_file(path)) return FilePath{path};
  return static_cast<BuiltInScene>(found - names.begin());
}

Document read_document(const SceneSource& source) {
  Document document;
  read_with_ancestors(document, source);
  return document;
}

void make_way_for(Document& document, std::string_view key, const Json& value) {
  for (const std::string eye : {"position", "pose", "from_file"}) {
    if (key == "camera." + eye || (key == "camera" && value.contains(eye))) make_way_for_own_eye(document);
  }
  if (!document.under_pbr) return;
  std::erase_if(document.under_pbr->pairs,
                [&](const auto& pair) { return split(pair.first, '.')[0] == split(key, '.')[0]; });
}

void patch_document(Document& document, std::string_view text, const Origin& origin) {
  read_over(document, parse_json(text, origin.name), Place{.origin = origin, .null_resets = true});
}

}  // namespace headlight
