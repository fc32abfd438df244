#include "render/passes/develop.hpp"

namespace headlight {

void develop_pass(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                  const Target& light, Target& picture) {
  device.upload(frame.times, [&] { picture.reserve(tile.samples(), {GL_RGBA8}, true); });
  Program& program = device.programs.get(lighting.shaders, {Shader::develop});
  const DrawState state = lighting.state_with(program, texture_state(light.capacity(), true));
  device.run_pass("tone_map", frame.times, {state}, [&](bool warm_up) {
    picture.bind();
    lighting.use_with(program);
    glDisable(GL_DEPTH_TEST);
    device.fill_viewport(tile.samples(), {light.color(0)}, warm_up);
  });
}

}  // namespace headlight
