#include "render/toolkit.hpp"

#include <bit>

#include "base/hash.hpp"

namespace headlight {

void FrameUniforms::set_on(Program& program) const {
  program.use();
  program.set("u_ambient", glm::vec4(ambient, unit));
  program.set("u_lights", lights);
  program.set("u_row_length", row_length);
  program.set("u_view_to_environment", view_to_environment);
  program.set("u_view_to_light", view_to_light);
  program.set("u_shadow_lens", shadow_lenses);
}

void run_pass(Toolkit& kit, FrameTimes& times, std::string_view name,
              const std::vector<std::uint64_t>& signatures,
              const std::function<void(bool rehearsal)>& commands) {
  const std::size_t known = kit.rehearsed.size();
  kit.rehearsed.insert(signatures.begin(), signatures.end());
  if (kit.rehearsed.size() > known) {
    const Stopwatch watch;
    commands(true);
    glFinish();
    kit.programs.compile_ms += watch.ms();
  }
  kit.timeline.time_pass(name, times, [&] { commands(false); });
}

void bill_to_upload(Drawing& drawing, const std::function<void()>& work) {
  const double compiled_before = drawing.kit.programs.compile_ms;
  const Stopwatch watch;
  work();
  drawing.kit.timeline.settle();
  add_time(drawing.times.cpu, "upload", watch.ms() - (drawing.kit.programs.compile_ms - compiled_before));
}

void cover_shot(const Toolkit& kit, glm::ivec2 samples, const std::vector<GLuint>& inputs, bool rehearsal) {
  glViewport(0, 0, rehearsal ? 1 : samples.x, rehearsal ? 1 : samples.y);
  glDisable(GL_CULL_FACE);
  glDepthMask(GL_FALSE);
  glBindTextures(screen_unit, static_cast<GLsizei>(inputs.size()), inputs.data());
  glBindVertexArray(kit.no_vertices.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

std::uint64_t texture_signature(glm::ivec2 size, bool floats) {
  return (std::has_single_bit(static_cast<unsigned>(size.x)) ? 1U : 0U) |
         (std::has_single_bit(static_cast<unsigned>(size.y)) ? 2U : 0U) | (floats ? 4U : 0U) |
         (size == glm::ivec2(1) ? 8U : 0U);
}

std::uint64_t screen_signature(const FrameUniforms& uniforms, const Program& program, glm::ivec2 input_size) {
  return Hash()
      .add_value(&program)
      .add_value(uniforms.signature)
      .add_value(texture_signature(input_size, false))
      .value();
}

}  // namespace headlight
