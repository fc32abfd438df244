#include "render/passes/layers.hpp"

namespace headlight {

void layers_pass(RenderDevice& device, const Frame& frame, const Tile& tile, bool with_ids, Target& target) {
  std::vector<GLenum> formats{GL_RGBA32F};
  if (with_ids) formats.push_back(GL_R32UI);
  device.upload(frame.times, [&] { target.reserve(tile.samples(), formats, true); });
  const Lighting lighting = Lighting::none(frame);
  const DrawList list = prepare_draws(device, frame, lighting, tile, Shader::layers);
  device.run_pass("layers", frame.times, list.states, [&](bool warm_up) {
    target.bind();
    if (!warm_up) {
      target.clear_color(0, glm::vec4(0));
      if (with_ids) target.clear_color(1, glm::vec4(0));
      target.clear_depth();
    }
    draw_tile(device, frame, lighting, tile, list, warm_up);
  });
}

}  // namespace headlight
