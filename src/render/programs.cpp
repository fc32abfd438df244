#include "render/programs.hpp"

#include <array>

#include "base/error.hpp"
#include "base/stopwatch.hpp"

namespace headlight {
namespace {

constexpr std::array feature_macros{"KD_MAP",         "GLOSS_MAP",       "KE_MAP",          "NORMAL_MAP",
                                    "OPACITY_MAP",    "VERTEX_COLORS",   "ENCODED_COLORS",  "EDGES",
                                    "FLAT",           "LIT_AT_VERTICES", "FLIP_BACK_FACES", "LOOSE",
                                    "POINTS",         "ALPHA_MASK",      "ALPHA_BLEND",     "HOLES",
                                    "UNLIT_MATERIAL", "REFLECTIVE",      "MANY_MATERIALS",  "BATCHED"};
constexpr std::array mesh_passes{"SHADE", "GEOMETRY", "COLLECT", "LAYERS", "SHADOW"};
constexpr std::array screen_files{"relight.frag", "background.frag", "composite.frag",
                                  "blur_environment.frag"};

}  // namespace

Programs::Lighting Programs::lighting_for(std::string macros, std::string model_source) {
  Variants& variants = by_lighting_[macros + model_source];
  return {std::move(macros), std::move(model_source), &variants};
}

void Programs::begin_frame(const Scene& scene, const std::string& model_source,
                           const std::string& shadow_macros) {
  const auto* file = std::get_if<FilePath>(&scene.lighting_model);
  model_file_ = file != nullptr ? file->path : "";
  lit_ = lighting_for(frame_macros(scene, model_source) + shadow_macros, model_source);
  Scene dark;
  dark.lights.clear();
  dark.two_sided = scene.two_sided;
  dark.camera.projection = scene.camera.projection;
  unlit_ = lighting_for(frame_macros(dark, ""), read_model_source(BuiltInModel::unlit));
}

Program& Programs::get(Shader shader, std::uint32_t features, int gbuffer_planes) {
  const Lighting& lighting = shader == Shader::layers || shader == Shader::shadow ? unlit_ : lit_;
  const auto number = static_cast<std::size_t>(shader);
  std::unique_ptr<Program>& program = (*lighting.variants)[(number * 8 + gbuffer_planes) << 32 | features];
  if (program) return *program;

  const Stopwatch watch;
  const bool draws_meshes = number < mesh_passes.size();
  std::string macros =
      device_macros_ + lighting.macros + fmt::format("#define GBUFFER_PLANES {}\n", gbuffer_planes);
  if (draws_meshes) macros += fmt::format("#define PASS_{}\n", mesh_passes[number]);
  for (std::size_t bit = 0; bit < feature_macros.size(); ++bit) {
    if ((features >> bit & 1U) != 0) macros += fmt::format("#define {}\n", feature_macros[bit]);
  }
  const std::string vertex =
      assemble_shader(draws_meshes ? "mesh.vert" : "screen.vert", macros, lighting.model_source);
  const std::string fragment =
      assemble_shader(draws_meshes ? "mesh.frag" : screen_files.at(number - mesh_passes.size()), macros,
                      lighting.model_source);
  try {
    program = std::make_unique<Program>(vertex, fragment);
  } catch (const Error& log) {
    if (model_file_.empty())
      throw system_failure("the driver cannot compile a built-in shader: {}", log.what());
    throw bad_input("{}", explain_compile_error(log.what(), model_file_));
  }
  compile_ms += watch.ms();
  return *program;
}

}  // namespace headlight
