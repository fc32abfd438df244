#include "render/device/render_device.hpp"

#include <bit>

namespace headlight {

RenderDevice::RenderDevice(const Workarounds& needed)
    : workarounds(needed),
      programs(std::string(needed.pass_uniforms_as_varyings ? "#define UNIFORMS_AS_VARYINGS\n" : "") +
               (needed.fetch_vertex_uniforms ? "#define UNIFORMS_AS_TEXELS\n" : "") +
               (needed.leave_mip_levels_to_driver ? "#define DRIVER_PICKS_MIP_LEVELS\n" : "") +
               (needed.leave_rounding_to_driver ? "#define DRIVER_ROUNDS\n" : "")) {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  glDisable(GL_DITHER);
}

void RenderDevice::run_pass(std::string_view name, FrameTimes& times, const std::vector<DrawState>& states,
                            const std::function<void(bool warm_up)>& commands) {
  const std::size_t known = warm_states_.size();
  warm_states_.insert_range(states);
  if (warm_states_.size() > known) {
    const Stopwatch watch;
    commands(true);
    glFinish();
    programs.compile_ms += watch.ms();
  }
  timeline.time_pass(name, times, [&] { commands(false); });
}

void RenderDevice::upload(FrameTimes& times, const std::function<void()>& work) {
  const double compiled_before = programs.compile_ms;
  const Stopwatch watch;
  work();
  timeline.settle();
  add_time(times.cpu, "upload", watch.ms() - (programs.compile_ms - compiled_before));
}

void RenderDevice::fill_viewport(glm::ivec2 samples, const std::vector<GLuint>& input_textures,
                                 bool warm_up) const {
  draw_made_up(3, warm_up ? glm::ivec2(1) : samples, input_textures);
}

void RenderDevice::draw_made_up(std::size_t vertices, glm::ivec2 samples,
                                const std::vector<GLuint>& input_textures) const {
  const auto count = static_cast<GLsizei>(input_textures.size());
  glViewport(0, 0, samples.x, samples.y);
  glDisable(GL_CULL_FACE);
  glDepthMask(GL_FALSE);
  glBindTextures(first_input_unit, count, input_textures.data());
  glBindSamplers(first_input_unit, count, nullptr);
  glBindVertexArray(no_vertices_.name());
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(vertices));
}

DrawState texture_state(glm::ivec2 size, bool floats) {
  return (std::has_single_bit(static_cast<unsigned>(size.x)) ? 1U : 0U) |
         (std::has_single_bit(static_cast<unsigned>(size.y)) ? 2U : 0U) | (floats ? 4U : 0U) |
         (size == glm::ivec2(1) ? 8U : 0U);
}

}  // namespace headlight
