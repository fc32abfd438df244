#include "render/passes/geometry.hpp"

#include <algorithm>
#include "render/shader/packing.hpp"

namespace headlight {

std::size_t count_gbuffer_planes(const Scene& scene, MapSet maps, bool uv) {
  const auto casts_shadows = [](const Light& light) { return light.enabled && light.shadow; };
  return (uv ? 3 : 2) + (gbuffer_channels(maps).size() + 3) / 4 +
         (std::ranges::any_of(scene.lights, casts_shadows) ? 1 : 0);
}

void geometry_pass(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                   MapSet maps, Target& gbuffer, Target& picture) {
  const std::size_t planes = count_gbuffer_planes(frame.scene, maps, lighting.shaders.model->reads("uv"));
  device.upload(frame.times, [&] {
    picture.reserve(tile.samples(), {GL_RGBA8}, true);
    gbuffer.reserve(tile.samples(), std::vector<GLenum>(planes, GL_RGBA32F), false);
    gbuffer.share_depth(picture);
  });
  DrawList list = prepare_draws(device, frame, lighting, tile, Shader::geometry, maps);
  const auto draw_background = prepare_background(device, frame, lighting, tile, picture, list.states);
  device.run_pass("geometry", frame.times, list.states, [&](bool warm_up) {
    draw_background(warm_up);
    gbuffer.bind();
    draw_tile(device, frame, lighting, tile, list, warm_up);
  });
}

}  // namespace headlight
