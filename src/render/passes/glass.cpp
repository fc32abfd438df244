#include "render/passes/glass.hpp"

#include <algorithm>
#include <bit>

namespace headlight {

Behind GlassPass::find_depths(RenderDevice& device, const Frame& frame, Tile tile) {
  std::erase_if(tile.ranges, [&](const DrawRange& range) {
    return !frame.world.materials[range.primitive->material].glass;
  });
  device.upload(frame.times, [&] { depths_.reserve(tile.samples(), {}, true); });
  const Lighting lighting = Lighting::none(frame);
  const DrawList list = prepare_draws(device, frame, lighting, tile, Shader::layers);
  device.run_pass("glass", frame.times, list.states, [&](bool warm_up) {
    depths_.bind();
    depths_.clear_depth();
    draw_tile(device, frame, lighting, tile, list, warm_up);
  });
  return {depths_.depth(), {}, texture_state(depths_.capacity(), false)};
}

Behind GlassPass::keep(RenderDevice& device, const Frame& frame, const Tile& tile, const Target& light) {
  const glm::ivec2 size = tile.samples();
  if (std::exchange(size_, size) != size) {
    device.upload(frame.times, [&] {
      behind_ =
          make_texture(GL_RGBA16F, size,
                       static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.x, size.y)))));
      interpolate_texels(behind_.name(), true);
    });
  }
  const bool blurs = std::ranges::any_of(frame.world.materials, [](const ResolvedMaterial& material) {
    return material.glass && material.values.roughness.value > 0;
  });
  const DrawState state = texture_state(size, true);
  device.run_pass("glass", frame.times, {blurs ? state : 0}, [&](bool /*warm_up*/) {
    glCopyImageSubData(light.color(0), GL_TEXTURE_2D, 0, 0, 0, 0, behind_.name(), GL_TEXTURE_2D, 0, 0, 0, 0,
                       size.x, size.y, 1);
    glTextureParameteri(behind_.name(), GL_TEXTURE_MAX_LEVEL, blurs ? 1000 : 0);
    if (blurs) glGenerateTextureMipmap(behind_.name());
  });
  const View& view = frame.view;
  const glm::dvec2 pixels = tile.rect.size();
  const glm::dvec2 focal = view.focal * glm::dvec2(1, -1) * (view.orthographic ? double{frame.unit} : 1);
  return {behind_.name(), {focal / pixels, view.principal / pixels}, state + (blurs ? 16 : 0)};
}

void GlassPass::run(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                    const Target& light) {
  const DrawList list = prepare_draws(device, frame, lighting, tile, Shader::glass);
  device.run_pass("glass", frame.times, list.states, [&](bool warm_up) {
    light.bind();
    draw_tile(device, frame, lighting, tile, list, warm_up);
  });
}

}  // namespace headlight
