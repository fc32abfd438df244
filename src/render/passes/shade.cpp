#include "render/passes/shade.hpp"

namespace headlight {
namespace {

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

void shade_pass(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                Target& picture, Invocations* counts) {
  device.upload(frame.times, [&] {
    const GLenum format = frame.world.linear_light ? GL_RGBA16F : GL_RGBA8;
    picture.reserve(tile.samples(), std::vector(frame.places(), format), true);
  });
  DrawList list = prepare_draws(device, frame, lighting, tile, Shader::shade);
  const auto draw_background = prepare_background(device, frame, lighting, tile, picture, list.states);
  device.run_pass("shade", frame.times, list.states, [&](bool warm_up) {
    draw_background(warm_up);
    draw_tile(device, frame, lighting, tile, list, warm_up);
  });
  if (counts == nullptr || GLAD_GL_ARB_pipeline_statistics_query == 0) return;
  const auto redraw = [&] {
    picture.clear_depth();
    draw_tile(device, frame, lighting, tile, list, false);
  };
  const GLenum fragments =
      device.workarounds.count_samples_as_fragments ? GL_SAMPLES_PASSED : GL_FRAGMENT_SHADER_INVOCATIONS_ARB;
  counts->vertices = counts->vertices.value_or(0) + counted_by(GL_VERTEX_SHADER_INVOCATIONS_ARB, redraw);
  counts->fragments = counts->fragments.value_or(0) + counted_by(fragments, redraw);
}

}  // namespace headlight
