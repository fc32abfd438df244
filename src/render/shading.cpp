#include "render/shading.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <regex>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "scene/fields.hpp"

namespace headlight {
namespace {

constexpr std::size_t light_rows = 5;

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

/// shaders/lighting.glsl's DIRECTIONAL, POINT or SPOT. As in OpenGL, a cutoff of 180 also ends the fading.
int light_kind(const Light& light) {
  return static_cast<int>(light.type == LightType::spot && light.cutoff == 180 ? LightType::point
                                                                               : light.type);
}

/// What decides a light's code: the arguments of shaders/lighting.glsl's ADD_LIGHTS.
std::tuple<bool, int, bool, bool> traits_of(const Light* light) {
  return {!light->shadow, light_kind(*light), light->attenuation != Light{}.attenuation,
          light->ambient.value != glm::dvec3(0)};
}

/// The first few are written out. Of the rest, alike ones share a loop, or compiling 64 would take a second.
constexpr std::size_t unrolled_lights = 4;

/// As the shaders number them. Those with shadows keep their order among themselves.
std::vector<const Light*> lights_in_rows(const Scene& scene) {
  std::vector<const Light*> lights = enabled_lights(scene);
  std::stable_sort(lights.begin() + static_cast<std::ptrdiff_t>(std::min(unrolled_lights, lights.size())),
                   lights.end(),
                   [](const Light* a, const Light* b) { return !b->shadow && traits_of(a) < traits_of(b); });
  return lights;
}

std::string light_macros(const Scene& scene) {
  const std::vector<const Light*> lights = lights_in_rows(scene);
  std::string each;
  int shadows = 0;
  for (std::size_t first = 0, end = 1; first < lights.size(); first = end++) {
    const auto [unshadowed, kind, attenuated, has_ambient] = traits_of(lights[first]);
    while (first >= unrolled_lights && unshadowed && end < lights.size() &&
           traits_of(lights[end]) == traits_of(lights[first]))
      ++end;
    each += fmt::format(" DO({}, {}, {}, {}, {}, {})", first, end, kind, attenuated, has_ambient,
                        unshadowed ? -1 : shadows++);
  }
  return fmt::format("#define LIGHT_COUNT {}\n#define SHADOW_COUNT {}\n#define FOR_EACH_LIGHT(DO){}\n",
                     lights.size(), shadows, each);
}

}  // namespace

std::string read_model_source(const LightingModel& model) {
  const auto* file = std::get_if<FilePath>(&model);
  if (file == nullptr)
    return std::string(
        embedded_file(fmt::format("shaders/models/{}.glsl", word_for(std::get<BuiltInModel>(model)))));
  std::string source(utf8_text(InputFile(file->path).bytes(), file->path));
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
  if (!in_model.empty()) return joined(in_model, "\n");
  return fmt::format(
      "{}: it must define Terms shade(Surface surface, Light light), with balanced braces and names of its "
      "own; the compiler said: {}",
      model_file, split(trimmed(log), '\n')[0]);
}

std::vector<const Light*> enabled_lights(const Scene& scene) {
  std::vector<const Light*> lights;
  for (const Light& light : scene.lights) {
    if (light.enabled) lights.push_back(&light);
  }
  return lights;
}

glm::vec3 working_color(const Color& color, const Scene& scene) {
  if (!color.hex || !uses_srgb(scene)) return color.value;
  return glm::convertSRGBToLinear(color.value);
}

std::vector<glm::vec4> pack_lights(const Scene& scene, const View& view, double unit) {
  std::vector<glm::vec4> rows;
  for (const Light* light : lights_in_rows(scene)) {
    const glm::dmat4 to_view =
        light->space == Space::world ? glm::inverse(view.camera_to_world) : glm::dmat4(1);
    const glm::dvec3 direction = glm::normalize(glm::dmat3(to_view) * light_direction(*light));
    const glm::dvec3 place =
        light->type == LightType::directional ? -direction : transform_point(to_view, light->position) / unit;
    const auto scaled = [&](const Color& color) {
      return working_color(color, scene) * static_cast<float>(light->intensity);
    };
    const std::array<glm::vec4, light_rows> packed{
        {{place, light->exponent},
         {scaled(light->ambient), light->attenuation.x},
         {scaled(light->diffuse.value_or(light->color)), light->attenuation.y * unit},
         {scaled(light->specular.value_or(light->color)), light->attenuation.z * unit * unit},
         {direction, std::cos(glm::radians(light->cutoff))}}};
    rows.insert(rows.end(), packed.begin(), packed.end());
  }
  return rows;
}

MaterialRows pack_material(const Look& look, const Scene& scene) {
  const Material& m = look.material;
  return {{{working_color(m.kd.value, scene), m.opacity.value},
           {working_color(m.ka.value_or(m.kd.value), scene), m.shininess.value},
           {working_color(m.ks.value, scene), m.reflectivity.value},
           {working_color(m.ke.value, scene), m.unlit ? 1 : 0},
           {working_color(look.edges.value_or(Color{}), scene), m.alpha_cutoff},
           {m.metallic.value, m.roughness.value, m.normal_scale, 0}}};
}

}  // namespace headlight
