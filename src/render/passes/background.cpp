#include "render/passes/background.hpp"

namespace headlight {
namespace {

/// The slopes of the ray through a sample are its coordinates times xy, plus zw.
glm::vec4 ray_slopes(const Frame& frame, const Tile& tile) {
  // Parallel rays would all see one colour, so an orthographic camera keeps its fov for this.
  const View& view = frame.view;
  const double plain_focal = view.principal.y / std::tan(glm::radians(frame.scene.camera.fov) / 2);
  const glm::dvec2 focal = (view.orthographic ? glm::dvec2(plain_focal) : view.focal) * glm::dvec2(1, -1);
  return {1.0 / (focal * static_cast<double>(tile.antialias)),
          (glm::dvec2(tile.rect.low) - view.principal) / focal};
}

}  // namespace

Rgba background_color(const Scene& scene) {
  const auto* color = std::get_if<Color>(&scene.output.background);
  return color != nullptr ? Rgba(glm::round(color->value * 255.0), 255) : Rgba(0);
}

std::function<void(bool warm_up)> prepare_background(RenderDevice& device, const Frame& frame,
                                                     const Lighting& lighting, const Tile& tile,
                                                     const Target& picture, std::vector<DrawState>& states) {
  Program* program = nullptr;
  if (has_backdrop(frame.scene, Backdrop::environment)) {
    program = &device.programs.get(lighting.shaders, {Shader::background});
    states.push_back(lighting.state_with(*program));
  }
  return [&, program](bool warm_up) {
    picture.bind();
    if (program != nullptr) {
      lighting.use_with(*program);
      program->set("u_slopes", ray_slopes(frame, tile));
      glDisable(GL_DEPTH_TEST);
      device.fill_viewport(tile.samples(), {}, warm_up);
    }
    if (warm_up) return;
    if (program == nullptr)
      picture.clear_color(
          0, frame.world.linear_light ? glm::vec4(0) : glm::vec4(background_color(frame.scene)) / 255.0F);
    picture.clear_depth();
  };
}

}  // namespace headlight
