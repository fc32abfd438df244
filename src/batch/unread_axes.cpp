#include "batch/unread_axes.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "render/shader_source.hpp"

namespace headlight {
namespace {

/// The members of a model's Surface and Light through which a key can act; none if it acts in any case.
std::vector<std::string_view> members_fed_by(std::string_view key) {
  std::vector<std::string_view> words = split(key, '.');
  while (words.size() > 1 && parse_number(words.back())) words.pop_back();
  const std::string_view last = words.back();
  if (last == "ks_map") return {"ks"};
  if (words[0] == "lights" && last != "specular") return {"l", "ambient", "diffuse", "specular"};
  if (last == "local_viewer") return {"v"};
  for (const std::string_view member : {"ka", "ks", "shininess", "metallic", "roughness", "ambient"}) {
    if (last == member) return {member};
  }
  if (last == "specular") return {"ks", "roughness", "specular"};
  return {};
}

}  // namespace

void refuse_unread_axes(const std::vector<Axis>& axes, const std::vector<LightingModel>& models) {
  const auto is_read = [&](const std::pair<std::string, RawValue>& setting) {
    const std::vector<std::string_view> members = members_fed_by(setting.first);
    return members.empty() || std::any_of(models.begin(), models.end(), [&](const LightingModel& model) {
             const std::string source = read_model_source(model);
             return std::any_of(members.begin(), members.end(),
                                [&](std::string_view member) { return model_reads(source, member); });
           });
  };
  for (const Axis& axis : axes) {
    for (const auto& [key, value] : axis.steps[0].settings.pairs) {
      if (split(key, '.')[0] == "grid" || key == "output.path" || key == "output.fps") {
        throw bad_input("{}: {} belongs to a whole file, not to a frame, so it cannot be swept",
                        axis.origin.name, key);
      }
    }
    // An axis on one key has the same key in every step; cases may each have their own.
    const std::size_t steps = axis.steps.size() > 64 ? 1 : axis.steps.size();
    bool sets_anything = false;
    bool read = false;
    for (std::size_t i = 0; i < steps && !read; ++i) {
      const auto& pairs = axis.steps[i].settings.pairs;
      sets_anything = sets_anything || !pairs.empty();
      read = std::any_of(pairs.begin(), pairs.end(), is_read);
    }
    if (read || !sets_anything) continue;
    const auto* built_in = std::get_if<BuiltInModel>(models.data());
    throw bad_input(
        "{}: the axis \"{}\" would change nothing, because the lighting model {} does not read it; sweep "
        "another key or change lighting_model",
        axis.origin.name, axis.name,
        built_in != nullptr ? word_for(*built_in) : std::get<FilePath>(models[0]).path);
  }
}

}  // namespace headlight
