#include "render/shader/source.hpp"

#include <regex>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "render/environment/albedo.hpp"
#include "render/occlusion/plane_map.hpp"
#include "render/shader/packing.hpp"
#include "render/shader/row_arrays.hpp"

namespace headlight {

std::string with_includes(std::string_view source, int first_line, std::string_view model) {
  constexpr std::string_view directive = "#include \"";
  std::string text = fmt::format("#line {}\n", first_line);
  int next_line = first_line;
  for (std::string_view line : split(source, '\n')) {
    ++next_line;
    if (!trimmed(line).starts_with(directive)) {
      text.append(line) += '\n';
      continue;
    }
    line = trimmed(line).substr(directive.size());
    const std::string file(line.substr(0, line.find('"')));
    text += file == "MODEL" ? std::string(model) : with_includes(embedded_file("shaders/" + file), 1, model);
    text += fmt::format("#line {}\n", next_line);
  }
  return text;
}

FrameShaders::FrameShaders(const Scene& scene, const World& world,
                           std::shared_ptr<const ModelSource> lighting_model, const std::string& more_macros)
    : model(std::move(lighting_model)), macros(light_macros(scene) + more_macros) {
  for (const auto& [name, term] : {std::pair{"AMBIENT", Term::ambient},
                                   {"DIFFUSE", Term::diffuse},
                                   {"SPECULAR", Term::specular},
                                   {"EMISSION", Term::emission}}) {
    macros += fmt::format("#define SHOW_{} {}\n", name, scene.term == Term::all || scene.term == term);
  }
  for (const auto& [name, holds] :
       {std::pair{"LOCAL_VIEWER", scene.local_viewer && scene.camera.projection == Projection::perspective},
        {"TWO_SIDED", scene.two_sided},
        {"ORTHOGRAPHIC", scene.camera.projection == Projection::orthographic},
        {"SRGB", world.srgb},
        {"TONE_MAPPED", scene.tone_map == ToneMap::neutral},
        {"EXPOSED", scene.exposure != 1},
        {"LINEAR_LIGHT", world.linear_light},
        {"TRANSPARENT_BACKGROUND",
         (world.linear_light || scene.ground_shadow > 0) && has_backdrop(scene, Backdrop::transparent)},
        {"OCCLUDED", scene.ambient_occlusion},
        {"BLURRED_BACKGROUND", scene.environment_blur > 0},
        {"BUILT_IN_MODEL", model->is_built_in},
        {"PHYSICALLY_BASED", model->physically_based},
        {"MODEL_READS_UV", model->reads("uv")},
        {"MODEL_READS_ENVIRONMENT", model->reads("environment")},
        {"ENVIRONMENT", scene.environment.has_value()},
        {"ENVIRONMENT_CUBE", scene.environment && scene.environment->items.size() == 6}}) {
    if (holds) macros += fmt::format("#define {}\n", name);
  }
  // A program keeps a uniform's last value, so frames that leave one at its default need a program of their
  // own.
  Hash all = Hash().add(macros).add(model->text);
  for (const auto& parameter : scene.parameters) all.add(parameter.first);
  hash = all.value();
}

std::pair<std::string, std::string> assemble_shaders(const FrameShaders& frame, const ShaderVariant& variant,
                                                     std::string_view device_macros) {
  constexpr std::array names{"shade",  "glass",   "geometry",   "collect",   "store",   "layers",
                             "shadow", "relight", "background", "composite", "develop", "outline"};
  const std::string name = names.at(static_cast<std::size_t>(variant.shader));
  std::string macros =
      fmt::format("#version 450 core\n#define PASS_{}\n{}{}{}", upper_case(name), device_macros, frame.macros,
                  material_macros(variant, frame.model->inputs()));
  for_each_row(variant.features,
               [&](std::size_t bit) { macros += fmt::format("#define {}\n", feature_macros.at(bit)); });
  for (const auto& [macro, value] : {std::pair<const char*, int>{"LIGHT_ROWS", light_rows},
                                     {"GROUP_SIZE", frames_per_group},
                                     {"FRAGMENTS_A_ROW", fragments_a_row},
                                     {"ENVIRONMENT_UNIT", environment_unit},
                                     {"PREFILTERED_UNIT", prefiltered_unit},
                                     {"FIRST_SHADOW_UNIT", first_shadow_unit},
                                     {"MATERIAL_TABLE_UNIT", material_table_unit},
                                     {"FIRST_INPUT_UNIT", first_input_unit},
                                     {"ALBEDO_TABLE_UNIT", albedo_table_unit},
                                     {"VERTEX_TABLE_UNIT", vertex_table_unit},
                                     {"BEHIND_UNIT", behind_unit},
                                     {"OCCLUSION_UNIT", occlusion_unit},
                                     {"PLANE_MAP_SIDE", plane_map_side},
                                     {"ALBEDO_TABLE_SIDE", albedo_table_side},
                                     {"ROUGH_LEVELS", rough_levels},
                                     {"FIRST_ROUGH_SIDE", first_rough_side},
                                     {"LEAST_ROUGH_SIDE", least_rough_side}}) {
    macros += fmt::format("#define {} {}\n", macro, value);
  }
  for (const auto& [uniform, start] : row_arrays::all)
    macros += fmt::format("#define {}_START {}\n", uniform, start);
  const auto text_of = [&](const std::string& file) {
    return with_includes(embedded_file("shaders/" + file), 1, frame.model->text);
  };
  const bool has_own_vertices = variant.shader == Shader::outline || variant.shader == Shader::background;
  const bool draws_meshes = variant.shader < Shader::relight;
  return {macros + "#define VARYING out\n" +
              text_of(draws_meshes       ? "mesh.vert"
                      : has_own_vertices ? name + ".vert"
                                         : "screen.vert"),
          macros + "#define VARYING in\n#define FRAGMENT_SHADER\n" +
              text_of(draws_meshes ? "mesh.frag" : name + ".frag")};
}

std::string explain_compile_error(const std::string& log, const ModelSource& model) {
  const std::regex place(
      R"(^(?:ERROR: )?\d+[:(](\d{1,9})\)?(?:\(\d+\))? ?: *)");  // Mesa's "0:7(3):", NVIDIA's "0(7) :"
  std::vector<std::string> in_model;
  for (const std::string_view line : split(trimmed(log), '\n')) {
    std::match_results<std::string_view::const_iterator> found;
    if (!std::regex_search(line.begin(), line.end(), found, place) || std::stoi(found[1]) < model_first_line)
      continue;
    in_model.push_back(fmt::format("{}:{}: {}", model.name, std::stoi(found[1]) - model_first_line + 1,
                                   found.suffix().str()));
  }
  if (!in_model.empty())
    return joined(in_model, "; ") +
           (model.declared_reads ? " (it is given only what its \"#pragma headlight reads\" lists)" : "");
  return fmt::format(
      "{}: it must define Terms shade(Surface surface, Light light), with balanced braces and names of its "
      "own; the compiler said: {}",
      model.name, split(trimmed(log), '\n')[0]);
}

}  // namespace headlight
