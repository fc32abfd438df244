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

/// From a sample's coordinates to the point of the ground that it shows, in homogeneous coordinates. The
/// third is positive where the ground is seen from above.
glm::mat3 samples_to_ground(const Frame& frame, const Tile& tile) {
  const View& view = frame.view;
  const glm::dmat4 to_ground = frame.occlusion.world_to_ground() * view.camera_to_world;
  const glm::dvec2 focal = view.focal * glm::dvec2(1, -1);
  const glm::dvec2 step = 1.0 / (focal * static_cast<double>(tile.antialias));
  const glm::dmat3 to_view(step.x, 0, 0, 0, step.y, 0, (tile.rect.low.x - view.principal.x) / focal.x,
                           (tile.rect.low.y - view.principal.y) / focal.y, view.orthographic ? 0 : -1);
  const glm::dvec3 eye = to_ground[3];
  const glm::dvec3 forward = -glm::normalize(glm::dvec3(to_ground[2]));
  glm::dmat3 result = glm::dmat3(to_ground) * to_view;
  if (view.orthographic) result[2] += eye;
  // The columns are the parts of a ray's direction, or of its origin if all rays are parallel.
  for (int column = 0; column < 3; ++column) {
    const glm::dvec3 origin = view.orthographic ? result[column] : eye;
    const glm::dvec3 direction =
        view.orthographic ? forward : result[column] * (eye.z > 0 ? double{frame.unit} : 0);
    result[column] = {origin.z * glm::dvec2(direction) - direction.z * glm::dvec2(origin),
                      view.orthographic && column < 2 ? 0 : -direction.z};
  }
  return result;
}

}  // namespace

Rgba background_color(const Scene& scene) {
  const auto* color = std::get_if<Color>(&scene.output.background);
  return color != nullptr ? Rgba(glm::round(color->value * 255.0), 255) : Rgba(0);
}

std::function<void(bool warm_up)> prepare_background(RenderDevice& device, const Frame& frame,
                                                     const Lighting& lighting, const Tile& tile,
                                                     const Target& picture, std::vector<DrawState>& states) {
  // Clearing is a state too, one for each format, so a pass with nothing to draw is still rehearsed.
  states.push_back(frame.world.linear_light ? GL_RGBA16F : GL_RGBA8);
  Program* program = nullptr;
  const FeatureSet features = feature_if(has_backdrop(frame.scene, Backdrop::environment), Feature::sky) |
                              feature_if(frame.scene.ground_shadow > 0, Feature::ground);
  if (features != 0) {
    program = &device.programs.get(lighting.shaders, {Shader::background, features});
    states.push_back(lighting.state_with(*program));
  }
  return [&, program](bool warm_up) {
    picture.bind();
    if (program != nullptr) {
      lighting.use_with(*program);
      program->set("u_slopes", ray_slopes(frame, tile));
      const glm::dvec2 size = frame_size(frame.scene) * tile.antialias;
      program->set("u_tile", glm::vec4(glm::dvec2(tile.samples()) / size,
                                       glm::dvec2(tile.rect.low * tile.antialias) / size));
      program->set("u_ground", glm::vec4(tile.samples(), frame.scene.ground_shadow, frame.scene.ground_fade));
      if (frame.scene.ground_shadow > 0) program->set("u_to_ground", samples_to_ground(frame, tile));
      glDisable(GL_DEPTH_TEST);
      device.fill_viewport(tile.samples(), {}, warm_up);
    }
    if (warm_up) return;
    for (int place = 0; place < frame.places() && program == nullptr; ++place)
      picture.clear_color(
          place, frame.world.linear_light ? glm::vec4(0) : glm::vec4(background_color(frame.scene)) / 255.0F);
    picture.clear_depth();
  };
}

}  // namespace headlight
