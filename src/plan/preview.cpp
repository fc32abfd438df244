#include "plan/preview.hpp"

#include <set>

#include <algorithm>
#include "base/embedded.hpp"
#include "base/text.hpp"
#include "format/read.hpp"
#include "mesh/load.hpp"

namespace headlight {
namespace {

/// Lets a key such as lights.fill.color act. The grid's preview lacks the fill light, and a light's own
/// diffuse and specular would hide its color.
void make_way_for(std::string_view key, const std::vector<Light>& render_lights, std::vector<Light>& lights) {
  const std::vector<std::string_view> words = split(key, '.');
  for (std::size_t i = 0; i < render_lights.size() && words.size() > 2 && words[0] == "lights"; ++i) {
    if (words[1] != render_lights[i].name && words[1] != std::to_string(i)) continue;
    while (lights.size() <= i) lights.push_back(render_lights[lights.size()]);
    if (words[2] != "color") continue;
    lights[i].color = render_lights[i].color;
    lights[i].diffuse = lights[i].specular = std::nullopt;
  }
}

/// A study gets lights that leave room for highlights. A contact sheet, a sheet of differences from a
/// rendered image, and a sheet of a glTF's own materials or poses must show what render would.
bool is_classic_study(const Request& request, const std::set<std::string>& keys) {
  if (!request.grid || !request.against.empty()) return false;
  if (request.sweeps.empty() && !request.animate) return request.inputs.size() == 1;
  constexpr std::array classic_keys{"ks", "ks_map", "shininess", "lighting_model", "shading_frequency"};
  return std::ranges::any_of(classic_keys, [&](const char* key) { return keys.contains(key); }) ||
         !std::ranges::all_of(request.inputs,
                              [](const std::string& input) { return conventions_of(input).pbr; });
}

}  // namespace

Document preview_document(const Request& request) {
  Document document;
  const auto apply = [&](const char* file) {
    patch_document(document, embedded_file(file), {"the preview scene", ""});
  };
  apply("configs/preview.json");
  const std::vector<Light> render_lights = document.lights;
  std::set<std::string> keys;
  for (const Setting& setting : request.settings) keys.insert(setting.key);
  for (const Sweep& sweep : request.sweeps) keys.insert(sweep.key->items[0]);
  if (is_classic_study(request, keys)) apply("configs/preview-grid.json");
  if (keys.contains("camera.position") || keys.contains("camera.pose") || keys.contains("camera.from_file"))
    apply("configs/preview-own-eye.json");
  for (const std::string& key : keys) make_way_for(key, render_lights, document.lights);
  document.extends.reset();
  return document;
}

}  // namespace headlight
