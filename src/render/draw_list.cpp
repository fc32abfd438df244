#include "render/draw_list.hpp"

#include "base/hash.hpp"
#include "render/bounds.hpp"

namespace headlight {
namespace {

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

}  // namespace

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

}  // namespace headlight
