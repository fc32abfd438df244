#include "render/passes.hpp"

namespace headlight {
namespace {

/// The background of a shot: a clear, or a draw of the environment.
class BackgroundFill {
 public:
  BackgroundFill(Drawing& drawing, const Shot& shot, const Target& picture, DrawList& list)
      : drawing_(drawing), shot_(shot), picture_(picture) {
    if (!has_backdrop(drawing.scene, Backdrop::environment)) return;
    program_ = &drawing.kit.programs.get(Shader::background, 0);
    list.signatures.push_back(screen_signature(drawing.uniforms, *program_, {}));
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

}  // namespace

Rgba background_color(const Scene& scene) {
  const auto* color = std::get_if<Color>(&scene.output.background);
  return color != nullptr ? Rgba(glm::round(color->value * 255.0), 255) : Rgba(0);
}

void shade_pass(Drawing& drawing, const Shot& shot, Target& picture, Invocations* counts) {
  bill_to_upload(drawing, [&] { picture.reserve(shot.samples(), {GL_RGBA8}, true); });
  DrawList list = prepare_draws(drawing, shot, Shader::shade);
  const BackgroundFill background(drawing, shot, picture, list);
  run_pass(drawing.kit, drawing.times, "shade", list.signatures, [&](bool rehearsal) {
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
  const GLenum statistic = drawing.kit.software ? GL_SAMPLES_PASSED : GL_FRAGMENT_SHADER_INVOCATIONS_ARB;
  counts->fragments = counts->fragments.value_or(0) + counted_by(statistic, redraw);
}

void geometry_pass(Drawing& drawing, const Shot& shot, const std::vector<GLenum>& formats, Target& gbuffer,
                   Target& picture) {
  bill_to_upload(drawing, [&] {
    picture.reserve(shot.samples(), {GL_RGBA8}, true);
    gbuffer.reserve(shot.samples(), formats, false);
    gbuffer.share_depth(picture);
  });
  DrawList list = prepare_draws(drawing, shot, Shader::geometry, static_cast<int>(formats.size()));
  const BackgroundFill background(drawing, shot, picture, list);
  run_pass(drawing.kit, drawing.times, "geometry", list.signatures, [&](bool rehearsal) {
    background.draw(rehearsal);
    if (!rehearsal) picture.clear_depth();
    gbuffer.bind();
    issue_draws(drawing, shot, list, rehearsal);
  });
}

void layers_pass(Drawing& drawing, const Shot& shot, Target& target) {
  bill_to_upload(drawing, [&] { target.reserve(shot.samples(), {GL_RGBA32F, GL_R32UI}, true); });
  const DrawList list = prepare_draws(drawing, shot, Shader::layers);
  run_pass(drawing.kit, drawing.times, "layers", list.signatures, [&](bool rehearsal) {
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
