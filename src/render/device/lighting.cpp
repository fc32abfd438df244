#include "render/device/lighting.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "render/shader/packing.hpp"

namespace headlight {
namespace {

std::string shadow_macros(const std::vector<ShadowMap>& shadows) {
  std::string text = "#define FOR_EACH_SHADOW(DO)";
  for (std::size_t i = 0; i < shadows.size(); ++i)
    text += fmt::format(" DO({}, {})", i, static_cast<int>(shadows[i].kind));
  return text + "\n";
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
    : shaders(frame.scene, frame.world.srgb, std::move(model), shadow_macros(shadows)),
      ambient_and_unit_(working_color(frame.scene.ambient, frame.world.srgb), frame.unit),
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
  return {{dark, frame.world, frame.view, frame.unit, frame.times}, unlit, {}, {}};
}

void Lighting::use_with(Program& program) const {
  program.use();
  program.set("u_ambient", ambient_and_unit_);
  program.set("u_lights", lights_);
  for (const ParameterValue& parameter : parameters_) set_parameter(program, parameter);
  program.set("u_view_to_environment", environment_.from_view);
  glBindTextureUnit(environment_unit, environment_.sharp);
  glBindSampler(environment_unit, environment_.sampler);
  glBindTextureUnit(prefiltered_unit, environment_.prefiltered);
  std::vector<glm::mat4> view_to_light;
  std::vector<glm::vec4> lenses;
  for (const ShadowMap& shadow : shadows_) {
    glBindTextureUnit(first_shadow_unit + lenses.size(), shadow.texture);
    glBindSampler(first_shadow_unit + lenses.size(), shadow.sampler);
    view_to_light.push_back(shadow.from_view);
    lenses.push_back(shadow.lens);
  }
  program.set("u_view_to_light", view_to_light);
  program.set("u_shadow_lens", lenses);
}

DrawState Lighting::state_with(const Program& program, DrawState more) const {
  return Hash().add_value(&program).add_value(environment_.state).add_value(more).value();
}

}  // namespace headlight
