#include "render/passes/shadows.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>

#include "base/hash.hpp"

namespace headlight {
namespace {

constexpr double widest_cone = 60;  // degrees of half angle; past it a cube spends its texels better
constexpr double clearance = 1e-3;  // more than the near plane's distance

/// How one light sees the world. It does not depend on the camera, unless the light does.
struct ShadowView {
  ShadowKind kind = ShadowKind::parallel;
  glm::dmat4 world_to_light{1};  // into units of the world's radius
  double zoom = 1;
  glm::dvec2 depth_terms{0};  // depth is x * z + y for a parallel light, else x / -z
  int side = 0;               // of one face, in texels
};

ShadowView aim_light(const Light& light, const glm::dmat4& to_world, const Sphere& casters,
                     const Sphere& everything, int side) {
  const double unit = everything.radius;
  const glm::dvec3 position = transform_point(to_world, light.position);
  const glm::dvec3 direction = glm::dmat3(to_world) * light_direction(light);
  const auto from = [&](const glm::dvec3& eye, const glm::dvec3& forward) {
    return glm::scale(glm::dmat4(1), glm::dvec3(1 / unit)) *
           glm::inverse(look_along(eye, forward, {0, 1, 0}));
  };
  // The margin leaves room for the filter, and for lifting a point off its own surface.
  const auto with_margin = [](int texels) { return 1 - 16.0 / texels; };
  if (light.type == LightType::directional) {
    return {ShadowKind::parallel,
            from(casters.centre, direction),
            with_margin(side) * unit / casters.radius,
            {1 / 4.2, 0.5},
            side};
  }
  // Float depth keeps its precision however close the near plane is.
  const glm::dvec2 depth_terms(1e-4 * casters.radius / unit, 0);
  const double sine = casters.radius / glm::distance(position, casters.centre);
  const double to_casters = sine < 1 ? glm::degrees(std::asin(sine)) : 180;
  const double cone = light.type == LightType::spot ? std::max(light.cutoff, 0.01) : 180;
  if (std::min(to_casters, cone) > widest_cone) {
    return {ShadowKind::cube, from(position, {0, 0, -1}), with_margin(side / 2), depth_terms, side / 2};
  }
  return {ShadowKind::cone, from(position, cone < to_casters ? direction : casters.centre - position),
          with_margin(side) / std::tan(glm::radians(std::min(to_casters, cone))), depth_terms, side};
}

glm::ivec2 faces_of(const ShadowView& view) {
  return view.kind == ShadowKind::cube ? glm::ivec2(3, 2) : glm::ivec2(1);
}

/// As shaders/shadows.glsl projects a point.
glm::dmat4 light_to_clip(const ShadowView& view, glm::ivec2 face) {
  glm::dmat4 rows(0);
  const int axis = view.kind == ShadowKind::cube ? face.x : 2;
  rows[0][(axis + 1) % 3] = rows[1][(axis + 2) % 3] = view.zoom;
  if (view.kind == ShadowKind::parallel) {
    rows[2] = {0, 0, view.depth_terms};
    rows[3].w = 1;
  } else {
    rows[2].w = view.depth_terms.x;
    rows[3][axis] = face.y == 1 ? 1 : -1;
  }
  return glm::transpose(rows);
}

/// The far side of a closed mesh is never the nearest to a light that is outside it.
void leave_out_far_sides(std::vector<DrawRange>& ranges, const World& world, const ShadowView& view) {
  if (world.has_glass()) return;  // which lets light through to them
  for (DrawRange& range : ranges) {
    const bool is_outside =
        view.kind == ShadowKind::parallel ||
        (view.kind == ShadowKind::cone &&
         least_depth(world.meshes[range.primitive->placed], view.world_to_light) > clearance);
    if (is_outside && range.primitive->hides_its_back) range.side = Side::front;
  }
}

/// What the light may see.
Tile casters_for(RenderDevice& device, const Frame& frame, const ShadowView& view) {
  Tile tile{{{0, 0}, glm::ivec2(view.side)},
            1,
            list_ranges(frame, Shader::shadow),
            device.workarounds.cull_on_cpu && view.kind != ShadowKind::cube};
  leave_out_far_sides(tile.ranges, frame.world, view);
  if (tile.culled) {
    View from_light;
    from_light.camera_to_world = glm::inverse(view.world_to_light);
    from_light.orthographic = view.kind == ShadowKind::parallel;
    from_light.principal = glm::dvec2(view.side / 2.0);
    from_light.focal = view.zoom * from_light.principal;
    from_light.near = clearance;
    device.timeline.time_pass("shadow", frame.times, [&] {
      const CulledIndices culled = cull(frame.world, from_light, tile.rect, 1, tile.ranges);
      device.culled_indices.fill(culled.pieces, culled.count);
    });
  }
  // A light's picture is not turned over as the camera's is, so the sides swap their names.
  for (DrawRange& range : tile.ranges) range.side = range.side == Side::front ? Side::back : range.side;
  return tile;
}

void draw_map(RenderDevice& device, const Frame& frame, const Lighting& lighting, const ShadowView& view,
              Target& target) {
  const DrawList list =
      prepare_draws(device, frame, lighting, casters_for(device, frame, view), Shader::shadow);
  const glm::ivec2 faces = faces_of(view);
  device.upload(frame.times, [&] {
    if (target.capacity() != faces * view.side) target = {};
    target.reserve(faces * view.side, {}, true);
  });
  device.run_pass("shadow", frame.times, list.states, [&](bool warm_up) {
    target.bind();
    if (!warm_up) target.clear_depth();
    for (int face = 0; face < faces.x * faces.y; ++face) {
      const glm::ivec2 cell(face % 3, face / 3);
      glViewport(cell.x * view.side, cell.y * view.side, view.side, view.side);
      issue_draws(device, lighting, list, light_to_clip(view, cell) * view.world_to_light, warm_up);
    }
  });
}

}  // namespace

std::vector<ShadowMap> ShadowPass::run(RenderDevice& device, const Frame& frame, WorldBounds& bounds,
                                       bool redraw) {
  std::vector<const Light*> lights = enabled_lights(frame.scene);
  std::erase_if(lights, [](const Light* light) { return !light->shadow; });
  std::vector<ShadowMap> maps;
  if (lights.empty()) return maps;
  if (comparing_sampler_.name() == 0) {
    comparing_sampler_ = GlSampler(glCreateSamplers);
    glSamplerParameteri(comparing_sampler_.name(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(comparing_sampler_.name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(comparing_sampler_.name(), GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  }

  const Lighting lighting = Lighting::none(frame);
  const DrawList list =
      prepare_draws(device, frame, lighting, {{}, 1, list_ranges(frame, Shader::shadow)}, Shader::shadow);
  const Hash casters = Hash().add_value(list.hash()).add_value(device.resources.drops());
  const int side = std::max(frame_size(frame.scene).x, frame_size(frame.scene).y) > 1600 ? 4096 : 2048;
  const glm::dmat4& camera_to_world = frame.view.camera_to_world;
  for (const Light* light : lights) {
    const ShadowView view = aim_light(*light, light->space == Space::camera ? camera_to_world : glm::dmat4(1),
                                      bounds.shadow_casters(), bounds.all(), side);
    const std::uint64_t source = Hash(casters)
                                     .add_value(view.world_to_light)
                                     .add_value(light_to_clip(view, {}))
                                     .add_value(view.side)
                                     .value();
    Slot& slot = slots_[maps.size()];
    if (redraw || slot.drawn_from != source) {
      slot.drawn_from = 0;  // in case drawing throws
      draw_map(device, frame, lighting, view, slot.target);
      slot.drawn_from = source;
    }
    maps.push_back({view.kind,
                    slot.target.depth(),
                    comparing_sampler_.name(),
                    view.world_to_light * glm::scale(camera_to_world, glm::dvec3(frame.unit)),
                    {view.zoom, view.side, view.depth_terms}});
  }
  return maps;
}

}  // namespace headlight
