#include "plan/preview.hpp"

#include <algorithm>
#include <set>

#include "base/embedded.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "format/read.hpp"
#include "mesh/load.hpp"

namespace headlight {
namespace {

/// Makes sure that a key such as lights.fill.color has an effect. The grid's preview lacks the fill light, so
/// that is copied from `render_lights`. A light's own diffuse and specular would hide its color, so they are
/// cleared.
void free_light_for(std::string_view key, const std::vector<Light>& render_lights,
                    std::vector<Light>& lights) {
  const std::vector<std::string_view> words = split(key, '.');
  for (std::size_t i = 0; i < render_lights.size() && words.size() > 2 && words[0] == "lights"; ++i) {
    if (words[1] != render_lights[i].name && words[1] != std::to_string(i)) continue;
    while (lights.size() <= i) lights.push_back(render_lights[lights.size()]);
    if (words[2] != "color") continue;
    lights[i].color = render_lights[i].color;
    lights[i].diffuse = lights[i].specular = std::nullopt;
  }
}

/// Whether a grid studies classic materials, and so gets the dimmer lights of preview-grid.json, which leave
/// room for highlights. A contact sheet, a sheet of differences from a rendered image, and a sheet of a
/// glTF's own materials or poses must instead show what the render command would.
bool is_classic_study(const Request& request, const std::set<std::string>& keys) {
  if (!request.grid || !request.against.empty()) return false;
  if (request.sweeps.empty() && !request.animate && request.cameras.empty())
    return request.inputs.size() == 1;
  constexpr std::array classic_keys{"ks", "ks_map", "shininess", "lighting_model", "shading_frequency"};
  return std::ranges::any_of(classic_keys, [&](const char* key) { return keys.contains(key); }) ||
         !std::ranges::all_of(request.inputs, [&](const std::string& input) {
           return conventions_of(input).pbr || has_pbr_materials(input, request.allowed_folders);
         });
}

}  // namespace

Document scene_for_meshes(const Request& request) {
  const SceneSource source =
      request.scene.empty() ? BuiltInScene::preview : scene_named(request.scene, request.scene);
  if (std::holds_alternative<FilePath>(source) && request.scene.find_first_of("./-") == std::string::npos &&
      !identify_file(request.scene))
    throw bad_input("--scene {}: neither a file nor a built-in scene; {}", request.scene,
                    suggestion(request.scene, word_list<BuiltInScene>()));
  Document document = read_document(source);
  if (source != SceneSource(BuiltInScene::preview)) return document;
  const std::vector<Light> render_lights = document.lights;
  std::set<std::string> keys;
  for (const Setting& setting : request.settings) keys.insert(setting.key);
  for (const Sweep& sweep : request.sweeps) keys.insert(sweep.key ? sweep.key->items[0] : sweep.name);
  if (is_classic_study(request, keys)) {
    patch_document(document, embedded_file("configs/preview-grid.json"), {"the preview scene", ""});
    document.built_in_camera = document.camera;
  }
  for (const std::string& key : keys) free_light_for(key, render_lights, document.lights);
  return document;
}

}  // namespace headlight
