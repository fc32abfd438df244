#include "render/relight/relighter.hpp"

#include <algorithm>

#include "render/shader/row_arrays.hpp"

namespace headlight {

bool Relighter::rasterise(const Frame& frame, const Lighting& lighting, const Tile& tile,
                          const Contents& contents) {
  forget();
  if (too_large_ == contents) return false;
  std::optional<int> rows = 0;
  if (!tile.rect.empty()) geometry_pass(device_, frame, lighting, tile, contents.maps, gbuffer_, picture_);
  if (!tile.rect.empty() && frame.world.has_translucent_materials())
    rows =
        transparent_pass_.store(device_, frame, lighting, tile, picture_, contents.maps, fragment_gbuffer_);
  tile_ = {{{0, 0}, frame_size(frame.scene)}, tile.rect, tile.antialias, background_color(frame.scene)};
  fragment_rows_ = rows.value_or(0);
  clean_backgrounds_ = 0;
  (rows ? contents_ : too_large_) = contents;
  return rows.has_value();
}

FrameGroup::Draw Relighter::prepare(const Frame& frame, const Lighting& lighting, std::size_t places) {
  if (tile_.drawn.empty())
    return [this](GroupWorlds, FrameTimes&) { return FrameGroup::Drawn{picture_, tile_}; };
  const std::size_t materials = frame.world.materials.size();
  const InputSet inputs = lit_inputs_of(frame.world.materials, lighting.shaders.model->inputs());
  FeatureSet features =
      feature_if(materials > 1, Feature::many_materials) | group_features(places, frame.same_body_colors);
  for (const ResolvedMaterial& material : frame.world.materials)
    features |= material_features(material, frame.scene);
  Program& program =
      device_.programs.get(lighting.shaders, {Shader::relight, features, inputs, 0, contents_.value().maps});

  return [this, lighting, materials, inputs, &program](GroupWorlds worlds, FrameTimes& times) {
    std::vector<glm::vec4> rows;  // by material, then by place
    for (std::size_t material = 0; material < materials; ++material)
      std::ranges::copy(pack_by_place(worlds, material, inputs), std::back_inserter(rows));
    const GlTexture table = materials > 1 ? make_table(rows) : GlTexture();
    glBindTextureUnit(material_table_unit, table.name());
    const auto relight = [&](const Target& gbuffer, glm::ivec2 size, const Target& target) {
      const DrawState state = texture_state(gbuffer.capacity(), &gbuffer == &gbuffer_);
      device_.run_pass("relight", times, {lighting.state_with(program, state)}, [&](bool warm_up) {
        target.bind();
        lighting.use_with(program);
        if (materials == 1) program.set(row_arrays::material, rows);
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_LESS);  // the triangle lies on the far plane, so this skips the background
        device_.fill_viewport(size, gbuffer.colors(), warm_up);
      });
    };
    const glm::ivec2 samples = tile_.drawn.size() * tile_.antialias;
    const Target& target =
        worlds.size() > 1 || fragment_rows_ > 0 ? copy_background(worlds.size(), times) : picture_;
    relight(gbuffer_, samples, target);
    if (fragment_rows_ > 0) {
      const glm::ivec2 size(fragments_a_row, fragment_rows_);
      device_.upload(times, [&] {
        fragment_colors_.reserve(size, std::vector<GLenum>(worlds.size(), GL_RGBA8), false);
      });
      relight(fragment_gbuffer_, size, fragment_colors_);
      clean_backgrounds_ = 0;
      transparent_pass_.blend_relit(device_, lighting, samples, fragment_colors_, target, times);
    }
    return FrameGroup::Drawn{target, tile_};
  };
}

const Target& Relighter::copy_background(std::size_t places, FrameTimes& times) {
  if (clean_backgrounds_ == places) return pictures_;
  device_.upload(times, [&] {
    const glm::ivec2 size = tile_.drawn.size() * tile_.antialias;
    pictures_.reserve(size, std::vector<GLenum>(places, GL_RGBA8), false);
    pictures_.share_depth(picture_);
    for (const GLuint copy : pictures_.colors())
      glCopyImageSubData(picture_.color(0), GL_TEXTURE_2D, 0, 0, 0, 0, copy, GL_TEXTURE_2D, 0, 0, 0, 0,
                         size.x, size.y, 1);
  });
  clean_backgrounds_ = places;
  return pictures_;
}

}  // namespace headlight
