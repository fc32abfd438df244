#include "render/draws.hpp"

#include <algorithm>
#include <bit>
#include <glm/gtc/matrix_transform.hpp>
#include <utility>

#include "render/bounds.hpp"

namespace headlight {
namespace {

/// Drivers drop a point whose centre is outside the viewport, so it reaches this far past a tile.
constexpr int guard_samples = 64;

bool shows_color(Shader shader) {
  return shader == Shader::shade || shader == Shader::geometry || shader == Shader::collect;
}

std::uint32_t draw_features(const Drawing& drawing, const Item& item, Shader shader) {
  const Scene& scene = drawing.scene;
  const Mesh& mesh = drawing.stage.mesh_of(item);
  const Look& look = drawing.stage.looks[item.look];
  std::uint32_t features = look_features(look, scene);
  const auto add = [&](Feature feature, bool holds) { features |= holds ? feature : 0U; };
  const bool faces = mesh.topology == Topology::faces;
  const Frequency frequency = faces ? scene.shading_frequency : Frequency::phong;
  if (!faces || frequency != Frequency::phong) features &= ~normal_map;
  add(encoded_colors, look.vertex_colors && mesh.colors_encoded);
  add(flat, frequency == Frequency::flat);
  add(lit_at_vertices, frequency != Frequency::phong && shader != Shader::geometry);
  add(flip_back_faces, faces && scene.two_sided && item.side == Side::both);
  add(loose, !faces);
  add(points, mesh.topology == Topology::points);
  add(alpha_mask, look.alpha == AlphaMode::mask);
  add(alpha_blend, look.alpha == AlphaMode::blend);
  add(holes, !look.solid() || mesh.topology == Topology::points);

  if (shader == Shader::geometry) features &= ~(unlit_material | reflective);
  if (shows_color(shader)) return features;
  std::uint32_t needed = loose | points | holes;
  if (look.alpha != AlphaMode::ignore)
    needed |= kd_map | opacity_map | vertex_colors | alpha_mask | alpha_blend;
  if (shader == Shader::layers) needed |= normal_map | flat | flip_back_faces;
  return features & needed;
}

CornerNeeds corner_needs(const Drawing& drawing, const Item& item, Shader shader) {
  const std::uint32_t features = draw_features(drawing, item, shader);
  const bool makes_tangents =
      (features & normal_map) != 0 && drawing.stage.mesh_of(item).vertices.tangents.empty();
  return {(features & flat) != 0, (features & edges) != 0,
          makes_tangents ? drawing.stage.looks[item.look].maps[normal_slot].map.uv_set : -1};
}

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

void FrameUniforms::set_on(Program& program) const {
  program.use();
  program.set("u_ambient", glm::vec4(ambient, unit));
  program.set("u_lights", lights);
  program.set("u_row_length", row_length);
  program.set("u_view_to_environment", view_to_environment);
  program.set("u_view_to_light", view_to_light);
  program.set("u_shadow_lens", shadow_lenses);
}

std::uint32_t look_features(const Look& look, const Scene& scene) {
  std::uint32_t features = 0;
  for (std::size_t slot = 0; slot < map_slot_count; ++slot)
    features |= look.maps[slot].texture ? 1U << slot : 0U;
  if (look.vertex_colors) features |= vertex_colors;
  if (look.edges) features |= edges;
  if (look.material.unlit) features |= unlit_material;
  if (scene.environment && look.material.reflectivity.value > 0) features |= reflective;
  return features;
}

std::vector<Shown> list_items(const Drawing& drawing, Shader shader) {
  const glm::dmat4 world_to_view = glm::inverse(drawing.view.camera_to_world);
  std::vector<Shown> shown;
  for (const Item& item : drawing.stage.items) {
    Side side = item.side;
    if (shader == Shader::shadow) {  // both sides block light, and one draw does for both
      if (side == Side::back) continue;
      side = Side::both;
    } else if (item.hides_its_back &&
               least_depth(drawing.stage.placements[item.placement], world_to_view) > drawing.view.near) {
      if (side == Side::back) continue;
      side = Side::front;
    }
    shown.push_back(
        {&item, side, corner_needs(drawing, item, shader).any(), item.part->first, item.part->count});
  }
  return shown;
}

DrawList prepare_draws(Drawing& drawing, const Shot& shot, Shader shader, int gbuffer_planes) {
  Toolkit& kit = drawing.kit;
  DrawList list{shader, {}, {}};
  const auto add_draw = [&](const Shown& shown, const Look& look) {
    const std::shared_ptr<const Mesh>& mesh = drawing.stage.placements[shown.item->placement].mesh;
    std::uint32_t features = draw_features(drawing, *shown.item, shader);
    if (shown.side == Side::front) features &= ~flip_back_faces;
    const DeviceMesh& device =
        kit.resources.mesh(mesh, corner_needs(drawing, *shown.item, shader), !shot.culled);
    Draw draw{shown, &kit.programs.get(shader, features, gbuffer_planes), device.array.name(),
              shot.culled ? kit.culled_indices.name() : device.indices.name()};
    Hash signature;
    signature.add_value(draw.program).add_value(drawing.uniforms.signature).add_value(device.buffers.size());
    for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
      if ((features >> slot & 1U) == 0) continue;
      const BoundMap& bound = look.maps[slot];
      const bool is_color =
          slot == kd_slot || slot == ke_slot || (slot == gloss_slot && !uses_pbr(drawing.scene));
      draw.textures[slot] = kit.resources.texture({&bound.texture, 1}, is_color && uses_srgb(drawing.scene));
      draw.samplers[slot] = kit.resources.sampler(bound.map.wrap_u, bound.map.wrap_v, bound.map.filter);
      signature.add_value(draw.samplers[slot])
          .add_value(texture_signature(bound.texture->size, !bound.texture->radiance.empty()));
    }
    list.draws.push_back(draw);
    list.signatures.push_back(signature.value());
  };
  bill_to_upload(drawing, [&] {
    for (const Shown& shown : shot.shown) {
      const Look& look = drawing.stage.looks[shown.item->look];
      const bool in_this_pass = !shows_color(shader) || look.translucent() == (shader == Shader::collect);
      if (shown.count > 0 && in_this_pass) add_draw(shown, look);
    }
  });
  return list;
}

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

}  // namespace headlight
