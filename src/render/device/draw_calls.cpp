#include "render/device/draw_calls.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "render/shader/row_arrays.hpp"

namespace headlight {
namespace {

/// Drivers drop a point whose centre is outside the viewport, so it reaches this far past a tile.
constexpr int guard_samples = 64;

void set_uniforms(const Draw& draw, const MaterialBinding& material, const glm::dmat4& world_to_clip) {
  const DrawUniforms& uniforms = draw.uniforms;
  Program& program = *draw.program;
  const glm::mat4 to_clip(world_to_clip * draw.placed->to_world);
  const glm::mat4& to_view = uniforms.to_view;
  const glm::mat3& normal = uniforms.normal_to_view;
  const float handedness = mirrors(draw.placed->to_world) ? -1.0F : 1.0F;
  program.set(row_arrays::draw, std::to_array<glm::vec4>({to_clip[0],
                                                          to_clip[1],
                                                          to_clip[2],
                                                          to_clip[3],
                                                          to_view[0],
                                                          to_view[1],
                                                          to_view[2],
                                                          to_view[3],
                                                          {normal[0], handedness},
                                                          {normal[1], 0},
                                                          {normal[2], 0}}));
  program.set("u_normal_sign", uniforms.normal_sign);
  program.set("u_mesh_scale", uniforms.mesh_scale);
  program.set("u_edge_width", uniforms.stroke / 2);
  program.set("u_number", uniforms.number);
  program.set(row_arrays::material, material.rows);
  program.set(row_arrays::uv, material.uv_rows);
  glBindTextures(first_input_unit, static_cast<GLsizei>(material.textures.size()), material.textures.data());
  glBindSamplers(first_input_unit, static_cast<GLsizei>(material.samplers.size()), material.samplers.data());
  if (draw.placed->mesh->topology == Topology::lines) glLineWidth(std::min(uniforms.stroke, 10.0F));
  if (draw.placed->mesh->topology == Topology::points)
    glPointSize(std::min(uniforms.stroke, 2.0F * guard_samples));
}

void set_sides(Side side, bool mirrored) {
  (side == Side::both ? glDisable : glEnable)(GL_CULL_FACE);
  glCullFace(side == Side::back ? GL_FRONT : GL_BACK);
  glFrontFace(mirrored ? GL_CCW : GL_CW);  // the projection turns the picture over
}

/// Cuts a pass into pieces, for Workarounds::draw_in_pieces. The pass then reuses a
/// few megabytes, and one piece is rasterised while the next is prepared.
class DrawPacer {
 public:
  explicit DrawPacer(bool in_pieces) : size_(in_pieces ? std::size_t{3} * 4096 : SIZE_MAX), room_(size_) {}
  ~DrawPacer() {
    for (GLsync fence : {older_, newer_}) glDeleteSync(fence);
  }
  DrawPacer(const DrawPacer&) = delete;
  DrawPacer& operator=(const DrawPacer&) = delete;

  /// How many of the `wanted` indices to draw now. It waits while more than two pieces are unfinished.
  std::size_t take(std::size_t wanted) {
    if (std::min(wanted, size_) > room_) {
      wait_for(std::exchange(older_, std::exchange(newer_, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0))));
      room_ = size_;
    }
    const std::size_t taken = std::min(wanted, room_);
    room_ -= taken;
    return taken;
  }

 private:
  std::size_t size_;
  std::size_t room_;
  GLsync older_ = nullptr;
  GLsync newer_ = nullptr;
};

void draw_primitives(const Draw& draw, Topology topology, DrawPacer& pacer, bool warm_up) {
  constexpr std::array<GLenum, 3> modes{GL_TRIANGLES, GL_LINES, GL_POINTS};
  const auto kind = static_cast<std::size_t>(topology);
  const std::size_t end = draw.range.first + (warm_up ? 3 - kind : draw.range.count);
  attach_sky(draw.vertex_array, draw.sky);
  glBindVertexArray(draw.vertex_array);
  glVertexArrayElementBuffer(draw.vertex_array, draw.indices);
  for (std::size_t first = draw.range.first, count = 0; first < end; first += count) {
    count = pacer.take(end - first);
    if (draw.indices == 0) {
      glDrawArrays(modes[kind], static_cast<GLint>(first), static_cast<GLsizei>(count));
    } else {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
      const void* offset = reinterpret_cast<const void*>(first * sizeof(Index));
      glDrawElements(modes[kind], static_cast<GLsizei>(count), GL_UNSIGNED_INT, offset);
    }
  }
}

}  // namespace

void issue_draws(const RenderDevice& device, const Lighting& lighting, const DrawList& list,
                 const glm::dmat4& world_to_clip, bool warm_up) {
  glEnable(GL_DEPTH_TEST);
  const bool translucent = makes_lists(list.shader);
  glDepthFunc(translucent ? GL_GEQUAL : GL_GREATER);  // so that a translucent decal shows on its surface
  glDepthMask(translucent ? GL_FALSE : GL_TRUE);
  const Program* in_use = nullptr;
  DrawPacer pacer(device.workarounds.draw_in_pieces);
  for (std::size_t i = 0; i < list.draws.size(); ++i) {
    const Draw& draw = list.draws[i];
    if (warm_up && i > 0 && list.states[i] == list.states[i - 1]) continue;
    if (std::exchange(in_use, draw.program) != draw.program) lighting.use_with(*draw.program);
    set_uniforms(draw, list.materials.at(draw.range.primitive->material), world_to_clip);
    set_sides(draw.range.side, mirrors(draw.placed->to_world));
    draw_primitives(draw, draw.placed->mesh->topology, pacer, warm_up);
  }
}

void draw_tile(const RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
               const DrawList& list, bool warm_up) {
  const View& view = frame.view;
  const double guard = static_cast<double>(guard_samples) / tile.antialias;
  const glm::dmat4 projection =
      projection_matrix(view, glm::dvec2(tile.rect.low) - guard, glm::dvec2(tile.rect.high) + guard);
  glViewport(-guard_samples, -guard_samples, tile.samples().x + 2 * guard_samples,
             tile.samples().y + 2 * guard_samples);
  // Scaling clip space changes nothing on screen, but keeps w near 1 in a scene of any size.
  const double w_unit = view.orthographic ? 1 : frame.unit;
  issue_draws(device, lighting, list, projection * glm::inverse(view.camera_to_world) / w_unit, warm_up);
}

}  // namespace headlight
