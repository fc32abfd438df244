#include "render/relight/relighter.hpp"

#include <algorithm>

#include "render/shader/row_arrays.hpp"

namespace headlight {

void Relighter::rasterise(const Frame& frame, const Lighting& lighting, const Tile& tile,
                          const Contents& contents) {
  if (!tile.rect.empty()) geometry_pass(device_, frame, lighting, tile, contents.maps, gbuffer_, picture_);
  tile_ = {{{0, 0}, frame_size(frame.scene)}, tile.rect, tile.antialias, background_color(frame.scene)};
  group_has_background_ = false;
  contents_ = contents;
}

FrameGroup::Draw Relighter::prepare(const Frame& frame, const Lighting& lighting, std::size_t places) {
  if (tile_.drawn.empty())
    return [this](GroupWorlds, FrameTimes&) { return FrameGroup::Drawn{picture_, tile_}; };
  const std::size_t materials = frame.world.materials.size();
  const InputSet inputs = lit_inputs_of(frame.world.materials, lighting.shaders.model->inputs());
  FeatureSet features =
      feature_if(materials > 1, Feature::many_materials) | feature_if(places > 1, Feature::frame_group);
  for (const ResolvedMaterial& material : frame.world.materials)
    features |= material_features(material, frame.scene);
  Program& program =
      device_.programs.get(lighting.shaders, {Shader::relight, features, inputs, 0, contents_.value().maps});
  const Target& target = places > 1 ? group_target(frame.times) : picture_;

  return [this, lighting, materials, inputs, &program, &target](GroupWorlds worlds, FrameTimes& times) {
    std::vector<glm::vec4> rows;  // by material, then by place
    for (std::size_t material = 0; material < materials; ++material)
      std::ranges::copy(pack_by_place(worlds, material, inputs), std::back_inserter(rows));
    const GlTexture table = materials > 1 ? make_table(rows) : GlTexture();
    glBindTextureUnit(material_table_unit, table.name());
    const DrawState state = lighting.state_with(program, texture_state(gbuffer_.capacity(), false));
    device_.run_pass("relight", times, {state}, [&](bool warm_up) {
      target.bind();
      lighting.use_with(program);
      if (materials == 1) program.set(row_arrays::material, rows);
      glEnable(GL_DEPTH_TEST);
      glDepthFunc(GL_LESS);  // the triangle lies on the far plane, so this skips the background
      device_.fill_viewport(tile_.drawn.size() * tile_.antialias, gbuffer_.colors(), warm_up);
    });
    return FrameGroup::Drawn{target, tile_};
  };
}

const Target& Relighter::group_target(FrameTimes& times) {
  if (group_has_background_) return group_pictures_;
  device_.upload(times, [&] {
    const glm::ivec2 size = tile_.drawn.size() * tile_.antialias;
    group_pictures_.reserve(size, std::vector<GLenum>(frames_per_group, GL_RGBA8), false);
    group_pictures_.share_depth(picture_);
    for (const GLuint copy : group_pictures_.colors())
      glCopyImageSubData(picture_.color(0), GL_TEXTURE_2D, 0, 0, 0, 0, copy, GL_TEXTURE_2D, 0, 0, 0, 0,
                         size.x, size.y, 1);
  });
  group_has_background_ = true;
  return group_pictures_;
}

}  // namespace headlight
