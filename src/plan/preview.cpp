#include "plan/preview.hpp"

#include <set>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "format/read.hpp"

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

}  // namespace

Document preview_document(const Request& request) {
  Document document;
  const auto apply = [&](const char* file) {
    patch_document(document, embedded_file(file), {"the preview scene", ""});
  };
  apply("configs/preview.json");
  const std::vector<Light> render_lights = document.lights;
  // A sweep gets lights that leave room for highlights. A contact sheet, or a sheet of differences from a
  // rendered image, must show what render would.
  if (request.grid && request.against.empty() && (request.inputs.size() == 1 || !request.sweeps.empty()))
    apply("configs/preview-grid.json");
  std::set<std::string> keys;
  for (const Setting& setting : request.settings) keys.insert(setting.key);
  for (const Sweep& sweep : request.sweeps) keys.insert(sweep.key->items[0]);
  if (keys.contains("camera.position") || keys.contains("camera.pose")) apply("configs/preview-own-eye.json");
  for (const std::string& key : keys) make_way_for(key, render_lights, document.lights);
  document.extends.reset();
  return document;
}

}  // namespace headlight
