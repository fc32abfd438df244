#include "render/device/lighting.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "render/shader/packing.hpp"
#include "render/shader/row_arrays.hpp"

namespace headlight {
namespace {

std::string shadow_macros(const std::vector<ShadowMap>& shadows) {
  std::string text = "#define FOR_EACH_SHADOW(DO)";
  for (std::size_t i = 0; i < shadows.size(); ++i)
    text += fmt::format(" DO({}, {})", i, static_cast<int>(shadows[i].kind));
  return text + "\n";
}

std::string size_macro(std::string_view name, glm::ivec2 size) {
  return fmt::format("#define {} vec2({}, {})\n", name, size.x, size.y);
}

/// As shaders/rows.glsl names them.
std::vector<glm::vec4> frame_rows(const Frame& frame, const glm::mat3& to_environment) {
  const Scene& scene = frame.scene;
  return {{working_color(scene.ambient, frame.world.srgb), frame.unit},
          {to_environment[0], scene.environment_intensity},
          {to_environment[1], scene.exposure},
          {to_environment[2], scene.environment_blur}};
}

/// Behind glass, a transparent background counts as white, so that the glass shows its own colour.
glm::vec4 background_of(const Scene& scene) {
  const auto* color = std::get_if<Color>(&scene.output.background);
  return {color != nullptr ? glm::round(color->value * 255.0) / 255.0 : glm::dvec3(1), 1};
}

void set_parameter(const Program& program, const ParameterValue& parameter) {
  const GLint location = program.find_uniform(parameter.name);
  const auto set = [&](const auto& setters, const auto& value) {
    setters.at(parameter.components - 1)(location, 1, &value[0]);
  };
  if (parameter.scalar == 'f') {
    set(std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}, glm::vec4(parameter.value));
  } else if (parameter.scalar == 'u') {
    set(std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv}, glm::uvec4(parameter.value));
  } else {
    set(std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv}, glm::ivec4(parameter.value));
  }
}

}  // namespace

Lighting::Lighting(const Frame& frame, std::shared_ptr<const ModelSource> model,
                   const EnvironmentMaps& environment, std::vector<ShadowMap> shadows)
    : shaders(frame.scene, frame.world, std::move(model),
              shadow_macros(shadows) + size_macro("ATLAS_SIZE", environment.prefiltered_size)),
      frame_rows_(frame_rows(frame, environment.from_view)),
      background_(background_of(frame.scene)),
      occlusion_atlas_(frame.occlusion.atlas()),
      occlusion_state_(frame.occlusion.state()),
      lights_(pack_lights(frame.scene, frame.world.srgb, frame.view, frame.unit)),
      parameters_(bind_parameters(frame.scene.parameters, shaders.model->uniforms)),
      environment_(environment),
      shadows_(std::move(shadows)) {}

Lighting Lighting::none(const Frame& frame) {
  static const std::shared_ptr<const ModelSource> unlit = load_lighting_model(BuiltInModel::unlit);
  Scene dark;
  dark.lights.clear();
  dark.two_sided = frame.scene.two_sided;
  dark.camera.projection = frame.scene.camera.projection;
  return {{dark, frame.world, frame.view, frame.unit, frame.times, frame.occlusion}, unlit, {}, {}};
}

void Lighting::use_with(Program& program) const {
  program.use();
  program.set(row_arrays::frame, frame_rows_);
  program.set("u_background", background_);
  program.set(row_arrays::lights, lights_);
  for (const ParameterValue& parameter : parameters_) set_parameter(program, parameter);
  glBindTextureUnit(environment_unit, environment_.sharp);
  glBindSampler(environment_unit, environment_.sampler);
  glBindTextureUnit(prefiltered_unit, environment_.prefiltered);
  glBindTextureUnit(albedo_table_unit, environment_.albedo_table);
  glBindTextureUnit(occlusion_unit, occlusion_atlas_);
  glBindTextureUnit(behind_unit, behind.texture);
  program.set("u_behind_lens", behind.lens);
  std::vector<glm::vec4> shadow_rows;
  for (std::size_t i = 0; i < shadows_.size(); ++i) {
    const ShadowMap& shadow = shadows_[i];
    glBindTextureUnit(first_shadow_unit + i, shadow.texture);
    glBindSampler(first_shadow_unit + i, shadow.sampler);
    const glm::mat4& to_light = shadow.from_view;
    shadow_rows.insert(shadow_rows.end(), {to_light[0], to_light[1], to_light[2], to_light[3], shadow.lens});
  }
  program.set(row_arrays::shadows, shadow_rows);
}

DrawState Lighting::state_with(const Program& program, DrawState more) const {
  return Hash()
      .add_value(program.serial())
      .add_value(environment_.state)
      .add_value(behind.state)
      .add_value(occlusion_state_)
      .add_value(more)
      .value();
}

}  // namespace headlight
