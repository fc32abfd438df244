#include "render/draws.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>
#include <utility>

namespace headlight {
namespace {

/// Drivers drop a point whose centre is outside the viewport, so it reaches this far past a tile.
constexpr int guard_samples = 64;

/// Textures are stored top row first, so v is turned over.
std::array<glm::vec4, std::size_t{2} * map_slot_count> uv_rows(const Look& look, const Mesh& mesh) {
  std::array<glm::vec4, std::size_t{2} * map_slot_count> rows{};
  for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
    const Map& map = look.maps[slot].map;
    const glm::mat2x3 by_row = glm::transpose(map.transform);
    rows[2 * slot] = {by_row[0], mesh.vertices.uv2.empty() ? 0 : map.uv_set};
    rows[2 * slot + 1] = {glm::vec3(0, 0, 1) - by_row[1], 0};
  }
  return rows;
}

/// In pixels: about the spacing that the points would have on a surface of the mesh's size.
double point_size(const Drawing& drawing, const Placement& placement, const glm::dmat4& to_view) {
  const View& view = drawing.view;
  const double radius = placement.mesh->radius * glm::length(glm::dvec3(to_view[0]));
  const double across = 2 * radius * view.focal.y / (view.orthographic ? 1 : std::max(-to_view[3].z, radius));
  const glm::dvec2 size = frame_size(drawing.scene);
  const double largest = std::max(std::min(size.x, size.y) / 36, 3.0);
  return radius > 0 ? std::clamp(1.3 * across / std::sqrt(placement.mesh->indices.size()), 1.5, largest)
                    : largest;
}

void set_item_uniforms(const Drawing& drawing, const Draw& draw, Shader shader,
                       const glm::dmat4& world_to_view, int n) {
  const Item& item = *draw.shown.item;
  const Placement& placement = drawing.stage.placements[item.placement];
  const Look& look = drawing.stage.looks[item.look];
  const glm::dmat4 to_view = world_to_view * placement.to_world;
  const float normal_sign = item.side == Side::back ? -1 : 1;
  const glm::vec2 size = frame_size(drawing.scene);
  const float stroke = static_cast<float>(n) * std::max(1.2F, std::min(size.x, size.y) / 600);
  Program& program = *draw.program;
  program.set("u_to_view",
              glm::mat4(glm::scale(glm::dmat4(1), glm::dvec3(1.0 / drawing.uniforms.unit)) * to_view));
  program.set("u_normal_to_view", normal_sign * glm::mat3(normal_matrix(to_view)));
  program.set("u_normal_sign", normal_sign);
  program.set("u_handedness", mirrors(placement.to_world) ? -1.0F : 1.0F);
  program.set("u_material", pack_material(look, drawing.scene));
  program.set("u_uv_rows", uv_rows(look, *placement.mesh));
  program.set("u_edge_width", stroke / 2);
  program.set("u_number", shader == Shader::layers ? item.object_id : static_cast<unsigned>(item.look));
  if (placement.mesh->topology == Topology::lines) glLineWidth(std::min(stroke, 10.0F));
  if (placement.mesh->topology == Topology::points) {
    glPointSize(
        static_cast<float>(std::min(n * point_size(drawing, placement, to_view), 2.0 * guard_samples)));
  }
}

void set_sides(Side side, bool mirrored) {
  (side == Side::both ? glDisable : glEnable)(GL_CULL_FACE);
  glCullFace(side == Side::back ? GL_FRONT : GL_BACK);
  glFrontFace(mirrored ? GL_CCW : GL_CW);  // the projection turns the picture over
}

/// llvmpipe keeps some 600 bytes for each triangle until it has drawn it. Issued in pieces, a pass reuses a
/// few megabytes, and one piece is rasterised while the next is prepared.
class Pieces {
 public:
  explicit Pieces(bool software) : size_(software ? std::size_t{3} * 4096 : SIZE_MAX), room_(size_) {}
  ~Pieces() {
    for (GLsync fence : {older_, newer_}) glDeleteSync(fence);
  }
  Pieces(const Pieces&) = delete;
  Pieces& operator=(const Pieces&) = delete;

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

void draw_primitives(const Draw& draw, Topology topology, Pieces& pieces, bool rehearsal) {
  constexpr std::array<GLenum, 3> modes{GL_TRIANGLES, GL_LINES, GL_POINTS};
  const auto kind = static_cast<std::size_t>(topology);
  const std::size_t end = draw.shown.first + (rehearsal ? 3 - kind : draw.shown.count);
  glBindVertexArray(draw.vertex_array);
  glVertexArrayElementBuffer(draw.vertex_array, draw.indices);
  for (std::size_t first = draw.shown.first, count = 0; first < end; first += count) {
    count = pieces.take(end - first);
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

void issue_draws_from(const Drawing& drawing, const glm::dmat4& world_to_clip, const DrawList& list, int n,
                      bool rehearsal) {
  const glm::dmat4 world_to_view = glm::inverse(drawing.view.camera_to_world);
  glEnable(GL_DEPTH_TEST);
  const bool translucent = list.shader == Shader::collect;
  glDepthFunc(translucent ? GL_GEQUAL : GL_GREATER);  // so that a translucent decal shows on its surface
  glDepthMask(translucent ? GL_FALSE : GL_TRUE);
  const Program* in_use = nullptr;
  Pieces pieces(drawing.kit.software);
  for (std::size_t i = 0; i < list.draws.size(); ++i) {
    const Draw& draw = list.draws[i];
    if (rehearsal && i > 0 && list.signatures[i] == list.signatures[i - 1]) continue;
    if (std::exchange(in_use, draw.program) != draw.program) drawing.uniforms.set_on(*draw.program);
    const Placement& placement = drawing.stage.placements[draw.shown.item->placement];
    draw.program->set("u_to_clip", glm::mat4(world_to_clip * placement.to_world));
    set_item_uniforms(drawing, draw, list.shader, world_to_view, n);
    set_sides(draw.shown.side, mirrors(placement.to_world));
    glBindTextures(0, map_slot_count, draw.textures.data());
    glBindSamplers(0, map_slot_count, draw.samplers.data());
    draw_primitives(draw, placement.mesh->topology, pieces, rehearsal);
  }
}

void issue_draws(const Drawing& drawing, const Shot& shot, const DrawList& list, bool rehearsal) {
  const View& view = drawing.view;
  const double guard = static_cast<double>(guard_samples) / shot.n;
  const glm::dmat4 projection =
      projection_matrix(view, glm::dvec2(shot.rect.low) - guard, glm::dvec2(shot.rect.high) + guard);
  glViewport(-guard_samples, -guard_samples, shot.samples().x + 2 * guard_samples,
             shot.samples().y + 2 * guard_samples);
  const double w_unit = view.orthographic ? 1 : drawing.uniforms.unit;
  issue_draws_from(drawing, projection * glm::inverse(view.camera_to_world) / w_unit, list, shot.n,
                   rehearsal);
}

}  // namespace headlight
