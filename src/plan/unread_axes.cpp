#include "plan/unread_axes.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

/// False only if `key` can act through nothing but the model, and the model does not read it.
bool may_act(std::string_view key, const ModelSource& model) {
  std::vector<std::string_view> words = split(key, '.');
  while (words.size() > 1 && parse_number(words.back())) words.pop_back();
  if (words[0] == "parameters" || (words[0] == "lights" && words.back() == "marker")) return true;
  const std::string_view last = words.back();
  if (last == "ambient") return model.reads("light.ambient");
  if (words[0] == "lights" && last == "specular") return model.reads("light.specular");
  if (words[0] == "lights")
    return model.reads("light.ambient") || model.reads("light.diffuse") || model.reads("light.specular");
  const InputSet fed =
      inputs_where([&](const MaterialInput& input) { return input.key == last || input.map.key == last; });
  return fed == 0 || last == "transmission" || (fed & (model.inputs() | ~inputs_read_by(Reader::model))) != 0;
}

}  // namespace

bool is_read_by_any(std::string_view key, const std::vector<ModelSource>& models) {
  return std::ranges::any_of(models, [&](const ModelSource& model) { return may_act(key, model); });
}

void refuse_unread_axes(const std::vector<Axis>& axes, const std::vector<ModelSource>& models) {
  for (const Axis& axis : axes) {
    bool sets_anything = false;
    bool read = false;
    for (const Step& step : axis.steps) {
      for (const auto& [key, value] : step.settings.pairs) {
        if (key == "grid" || key.starts_with("grid.") || key == "output.path" || key == "output.fps") {
          throw bad_input("{}: {} belongs to a whole file, not to a frame, so it cannot be swept",
                          axis.origin.name, key);
        }
        sets_anything = true;
        read = read || is_read_by_any(key, models);
      }
    }
    if (read || !sets_anything) continue;
    throw bad_input(
        "{}: the axis \"{}\" would change nothing, because the lighting model {} does not read it; sweep "
        "another key, as with --sweep camera.view=front,top,right, or change lighting_model",
        axis.origin.name, axis.name, models[0].name);
  }
}

void refuse_undeclared_parameters(const std::set<std::string>& names,
                                  const std::vector<ModelSource>& models) {
  std::vector<std::string> declared;
  for (const ModelSource& model : models) {
    if (model.name.empty()) return;  // its file is bad, which its frames will say
    for (const auto& uniform : model.uniforms) declared.push_back(uniform.first);
  }
  for (const std::string& name : names) {
    if (!std::ranges::contains(declared, name))
      throw bad_input("parameters: the lighting model {} declares no uniform {}; {}", models[0].name,
                      excerpt(name), suggestion(name, declared));
  }
}

}  // namespace headlight
