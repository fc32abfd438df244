#include "render/passes/layers.hpp"

namespace headlight {

void layers_pass(RenderDevice& device, const Frame& frame, const Tile& tile, Target& target) {
  device.upload(frame.times, [&] { target.reserve(tile.samples(), {GL_RGBA32F, GL_R32UI}, true); });
  const Lighting lighting = Lighting::none(frame);
  const DrawList list = prepare_draws(device, frame, lighting, tile, Shader::layers);
  device.run_pass("layers", frame.times, list.states, [&](bool warm_up) {
    target.bind();
    if (!warm_up) {
      target.clear_color(0, glm::vec4(0));
      target.clear_color(1, glm::vec4(0));
      target.clear_depth();
    }
    draw_tile(device, frame, lighting, tile, list, warm_up);
  });
}

}  // namespace headlight
