#include "render/shader_source.hpp"

#include <regex>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "scene/fields.hpp"

namespace headlight {
namespace {

/// Compilers differ in how they name a source string, but all give its line, so the model's lines are
/// numbered from far above those of any other file.
constexpr int model_line_base = 20000;

/// The file that a line includes; empty if it is any other line.
std::string_view included_by(std::string_view line) {
  constexpr std::string_view directive = "#include \"";
  if (!line.starts_with(directive)) return {};
  line.remove_prefix(directive.size());
  return line.substr(0, line.find('"'));
}

std::string with_includes(std::string_view source, std::string_view model_source, int first_line) {
  std::string text;
  int number = first_line;
  for (const std::string_view line : split(source, '\n')) {
    const std::string_view file = included_by(line);
    ++number;
    if (file.empty()) {
      text.append(line) += '\n';
    } else if (file == "MODEL") {
      text += fmt::format("#line {}\n{}#line {}\n", model_line_base + 1,
                          with_includes(model_source, "", model_line_base + 1), number);
    } else {
      text +=
          fmt::format("#line 1\n{}#line {}\n",
                      with_includes(embedded_file(fmt::format("shaders/{}", file)), model_source, 1), number);
    }
  }
  return text;
}

}  // namespace

std::string read_model_source(const LightingModel& model) {
  const auto* file = std::get_if<FilePath>(&model);
  if (file == nullptr)
    return std::string(
        embedded_file(fmt::format("shaders/models/{}.glsl", word_for(std::get<BuiltInModel>(model)))));
  std::string source(utf8_text(read_regular_file(file->path), file->path));
  try {
    with_includes(source, "", 1);
  } catch (const Error& error) {
    throw bad_input("{}: #include takes only headlight's own shaders, and {}", file->path, error.what());
  }
  if (source.find("shade") == std::string::npos) {
    throw bad_input("{}: a lighting model must define Terms shade(Surface surface, Light light)", file->path);
  }
  return source;
}

bool model_reads(std::string_view source, std::string_view member) {
  const std::string text = with_includes(source, "", 1) + " ";
  const std::string use = fmt::format(".{}", member);
  for (std::size_t at = text.find(use); at != std::string::npos; at = text.find(use, at + 1)) {
    if (std::isalnum(static_cast<unsigned char>(text[at + use.size()])) == 0) return true;
  }
  return false;
}

std::string frame_macros(const Scene& scene, std::string_view model_source) {
  std::string macros = light_macros(scene);
  for (const auto& [name, term] : {std::pair{"AMBIENT", Term::ambient},
                                   {"DIFFUSE", Term::diffuse},
                                   {"SPECULAR", Term::specular},
                                   {"EMISSION", Term::emission}}) {
    macros += fmt::format("#define SHOW_{} {}\n", name, scene.term == Term::all || scene.term == term);
  }
  for (const auto& [name, holds] :
       {std::pair{"LOCAL_VIEWER", scene.local_viewer && scene.camera.projection == Projection::perspective},
        {"TWO_SIDED", scene.two_sided},
        {"SRGB", uses_srgb(scene)},
        {"PBR", uses_pbr(scene)},
        {"ENVIRONMENT", scene.environment.has_value()},
        {"ENVIRONMENT_CUBE", scene.environment && scene.environment->items.size() == 6},
        {"BLURRED_ENVIRONMENT", scene.environment && reads_blurred_environment(model_source)}}) {
    if (holds) macros += fmt::format("#define {}\n", name);
  }
  return macros;
}

bool reads_blurred_environment(std::string_view model_source) {
  return model_source.find("_environment") != std::string_view::npos;
}

std::string assemble_shader(std::string_view file, std::string_view macros, std::string_view model_source) {
  std::string text = "#version 450 core\n";
  text += file.ends_with(".frag") ? "#define FRAGMENT_SHADER\n#define VARYING in\n" : "#define VARYING out\n";
  for (const auto& [name, value] : {std::pair<const char*, int>{"LIGHT_ROWS", light_rows},
                                    {"MATERIAL_ROWS", MaterialRows{}.size()},
                                    {"MAP_COUNT", map_slot_count},
                                    {"ENVIRONMENT_UNIT", environment_unit},
                                    {"BLURRED_UNIT", blurred_unit},
                                    {"SHADOW_UNIT", shadow_unit},
                                    {"MATERIALS_UNIT", materials_unit},
                                    {"SCREEN_UNIT", screen_unit},
                                    {"BLUR_BANDS", blur_bands},
                                    {"BLUR_ROWS", blur_rows}}) {
    text += fmt::format("#define {} {}\n", name, value);
  }
  return text.append(macros) + with_includes(fmt::format("#include \"{}\"", file), model_source, 1);
}

std::string explain_compile_error(const std::string& log, const std::string& model_file) {
  const std::regex place(
      R"(^(?:ERROR: )?\d+[:(](\d{1,9})\)?(?:\(\d+\))? ?: *)");  // Mesa's "0:7(3):", NVIDIA's "0(7) :"
  std::vector<std::string> in_model;
  for (const std::string_view line : split(trimmed(log), '\n')) {
    std::match_results<std::string_view::const_iterator> found;
    if (!std::regex_search(line.begin(), line.end(), found, place) || std::stoi(found[1]) <= model_line_base)
      continue;
    in_model.push_back(
        fmt::format("{}:{}: {}", model_file, std::stoi(found[1]) - model_line_base, found.suffix().str()));
  }
  if (!in_model.empty()) return joined(in_model, "; ");
  return fmt::format(
      "{}: it must define Terms shade(Surface surface, Light light), with balanced braces and names of its "
      "own; the compiler said: {}",
      model_file, split(trimmed(log), '\n')[0]);
}

}  // namespace headlight
