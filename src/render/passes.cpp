#include "render/passes.hpp"

#include <algorithm>
#include <array>

namespace headlight {
namespace {

/// The background of a shot: a clear, or a draw of the environment.
class BackgroundFill {
 public:
  BackgroundFill(Drawing& drawing, const Shot& shot, const Target& picture, DrawList& list)
      : drawing_(drawing), shot_(shot), picture_(picture) {
    if (!has_backdrop(drawing.scene, Backdrop::environment)) return;
    program_ = &drawing.kit.programs.get(Shader::background, 0);
    list.signatures.push_back(screen_signature(drawing, *program_, {}));
  }

  void draw(bool rehearsal) const {
    picture_.bind();
    if (program_ == nullptr) {
      if (!rehearsal) picture_.clear_color(0, glm::vec4(background_color(drawing_.scene)) / 255.0F);
      return;
    }
    // Parallel rays would all see one colour, so an orthographic camera keeps its fov for this.
    const View& view = drawing_.view;
    const double plain_focal = view.principal.y / std::tan(glm::radians(drawing_.scene.camera.fov) / 2);
    const glm::dvec2 focal = (view.orthographic ? glm::dvec2(plain_focal) : view.focal) * glm::dvec2(1, -1);
    drawing_.uniforms.set_on(*program_);
    program_->set("u_slopes", glm::vec4(1.0 / (focal * static_cast<double>(shot_.n)),
                                        (glm::dvec2(shot_.rect.low) - view.principal) / focal));
    glDisable(GL_DEPTH_TEST);
    cover_shot(drawing_.kit, shot_.samples(), {}, rehearsal);
  }

 private:
  const Drawing& drawing_;
  const Shot& shot_;
  const Target& picture_;
  Program* program_ = nullptr;
};

std::uint64_t counted_by(GLenum statistic, const std::function<void()>& commands) {
  GLuint query = 0;
  glGenQueries(1, &query);  // Mesa's glCreateQueries does not know the statistics
  glBeginQuery(statistic, query);
  commands();
  glEndQuery(statistic);
  GLuint64 count = 0;
  glGetQueryObjectui64v(query, GL_QUERY_RESULT, &count);
  glDeleteQueries(1, &query);
  return count;
}

/// What relight.frag must read. Vertex colours and kd_map arrive as one tint.
std::uint32_t relight_features(const Scene& scene, const Stage& stage) {
  std::uint32_t features = 0;
  for (const Look& look : stage.looks) features |= look_features(look, scene);
  if ((features & vertex_colors) != 0) features |= kd_map;
  if (stage.looks.size() > 1) features |= many_materials;
  return features & ~(vertex_colors | normal_map | opacity_map);
}

/// In the order of relight.frag: position, normal, tint, visibility, gloss, glow.
std::vector<GLenum> gbuffer_formats(const Scene& scene, const Stage& stage) {
  const std::uint32_t features = relight_features(scene, stage);
  const std::vector<const Light*> lights = enabled_lights(scene);
  const bool shadows =
      std::any_of(lights.begin(), lights.end(), [](const Light* light) { return light->shadow; });
  std::vector<GLenum> formats{GL_RGBA32F, GL_RGBA32F};
  for (const bool used :
       {(features & kd_map) != 0, shadows, (features & gloss_map) != 0, (features & ke_map) != 0}) {
    formats.push_back(used ? GL_RGBA32F : GL_NONE);
  }
  while (formats.back() == GL_NONE) formats.pop_back();
  return formats;
}

}  // namespace

Rgba background_color(const Scene& scene) {
  const auto* color = std::get_if<Color>(&scene.output.background);
  return color != nullptr ? Rgba(glm::round(color->value * 255.0), 255) : Rgba(0);
}

void shade_pass(Drawing& drawing, const Shot& shot, Target& picture, Invocations* counts) {
  bill_to_upload(drawing, [&] { picture.reserve(shot.samples(), {GL_RGBA8}, true); });
  DrawList list = prepare_draws(drawing, shot, Shader::shade);
  const BackgroundFill background(drawing, shot, picture, list);
  run_pass(drawing, "shade", list.signatures, [&](bool rehearsal) {
    background.draw(rehearsal);
    if (!rehearsal) picture.clear_depth();
    issue_draws(drawing, shot, list, rehearsal);
  });
  if (counts == nullptr || GLAD_GL_ARB_pipeline_statistics_query == 0) return;
  const auto redraw = [&] {
    picture.clear_depth();
    issue_draws(drawing, shot, list, false);
  };
  counts->vertices = counts->vertices.value_or(0) + counted_by(GL_VERTEX_SHADER_INVOCATIONS_ARB, redraw);
  // llvmpipe counts whole 4 x 4 blocks as invoked. The samples that pass the depth test are those it shades.
  const GLenum statistic =
      drawing.kit.timeline.deferred() ? GL_FRAGMENT_SHADER_INVOCATIONS_ARB : GL_SAMPLES_PASSED;
  counts->fragments = counts->fragments.value_or(0) + counted_by(statistic, redraw);
}

bool can_relight(const Scene& scene, const Stage& stage, std::size_t most_samples) {
  constexpr std::size_t largest_gbuffer_bytes = std::size_t{640} << 20;
  if (scene.shading_frequency == Frequency::gouraud || stage.has_translucent_items()) return false;
  if (most_samples * sizeof(glm::vec4) * gbuffer_formats(scene, stage).size() > largest_gbuffer_bytes)
    return false;
  // At flat frequency maps scale the terms after the model, which a relight cannot repeat.
  return scene.shading_frequency == Frequency::phong ||
         std::none_of(stage.looks.begin(), stage.looks.end(), [&](const Look& look) {
           return (look_features(look, scene) & (kd_map | gloss_map)) != 0;
         });
}

void geometry_pass(Drawing& drawing, const Shot& shot, Target& gbuffer, Target& picture) {
  const std::vector<GLenum> formats = gbuffer_formats(drawing.scene, drawing.stage);
  bill_to_upload(drawing, [&] {
    picture.reserve(shot.samples(), {GL_RGBA8}, true);
    gbuffer.reserve(shot.samples(), formats, false);
    gbuffer.share_depth(picture);
  });
  DrawList list = prepare_draws(drawing, shot, Shader::geometry, static_cast<int>(formats.size()));
  const BackgroundFill background(drawing, shot, picture, list);
  run_pass(drawing, "geometry", list.signatures, [&](bool rehearsal) {
    background.draw(rehearsal);
    if (!rehearsal) picture.clear_depth();
    gbuffer.bind();
    issue_draws(drawing, shot, list, rehearsal);
  });
}

void relight_pass(Drawing& drawing, const Shot& shot, const Target& gbuffer, const Target& picture) {
  std::vector<GLuint> planes(gbuffer_formats(drawing.scene, drawing.stage).size());
  for (std::size_t i = 0; i < planes.size(); ++i) planes[i] = gbuffer.color(i);
  Program& program = drawing.kit.programs.get(Shader::relight, relight_features(drawing.scene, drawing.stage),
                                              static_cast<int>(planes.size()));
  std::vector<MaterialRows> materials;
  for (const Look& look : drawing.stage.looks) materials.push_back(pack_material(look, drawing.scene));
  GlTexture table;
  if (materials.size() > 1) {
    table = GlTexture(glCreateTextures, GL_TEXTURE_BUFFER);
    glTextureBuffer(table.name(), GL_RGBA32F, make_buffer(materials).name());  // the texture keeps the buffer
    glBindTextureUnit(materials_unit, table.name());
  }
  run_pass(drawing, "relight", {screen_signature(drawing, program, gbuffer.capacity())}, [&](bool rehearsal) {
    picture.bind();
    drawing.uniforms.set_on(program);
    program.set("u_material", materials[0]);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    cover_shot(drawing.kit, shot.samples(), planes, rehearsal);
  });
}

void layers_pass(Drawing& drawing, const Shot& shot, Target& target) {
  bill_to_upload(drawing, [&] { target.reserve(shot.samples(), {GL_RGBA32F, GL_R32UI}, true); });
  const DrawList list = prepare_draws(drawing, shot, Shader::layers);
  run_pass(drawing, "layers", list.signatures, [&](bool rehearsal) {
    target.bind();
    if (!rehearsal) {
      target.clear_color(0, glm::vec4(0));
      target.clear_color(1, glm::vec4(0));
      target.clear_depth();
    }
    issue_draws(drawing, shot, list, rehearsal);
  });
}

}  // namespace headlight
