#include "render/shadows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>

#include "render/bounds.hpp"

namespace headlight {
namespace {

constexpr double widest_cone = 60;  // degrees of half angle; past it a cube spends its texels better

/// A flat floor cannot shadow itself, and however large it is it should not spread the map thin. Only
/// the footprint of the other meshes can hold a shadow, on them or on it.
Sphere caster_bounds(const Stage& stage, const Sphere& everything) {
  std::vector<Placement> others = stage.placements;
  const auto flat_size = [](const Placement& placement) {
    const glm::vec3 half = placement.mesh->half_extent;
    const std::array<glm::dvec3, 8> corners = box_corners(*placement.mesh, placement.to_world);
    return std::min({half.x, half.y, half.z}) == 0 ? glm::distance(corners[0], corners[7]) : 0;
  };
  const auto floor = std::max_element(others.begin(), others.end(), [&](const auto& a, const auto& b) {
    return flat_size(a) < flat_size(b);
  });
  if (others.size() == 1 || flat_size(*floor) == 0) return everything;
  others.erase(floor);
  return bounding_sphere(others);
}

ShadowView aim_light(const Light& light, const glm::dmat4& to_world, const Sphere& casters,
                     const Sphere& everything, int side) {
  const double unit = everything.radius;
  const glm::dvec3 position = transform_point(to_world, light.position);
  const glm::dvec3 direction = glm::dmat3(to_world) * light_direction(light);
  const auto from = [&](const glm::dvec3& eye, const glm::dvec3& forward) {
    return glm::scale(glm::dmat4(1), glm::dvec3(1 / unit)) *
           glm::inverse(look_along(eye, forward, {0, 1, 0}));
  };
  const auto with_margin = [](int texels) { return 1 - 16.0 / texels; };  // for the filter and the lift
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

void draw_map(Drawing& drawing, const ShadowView& view, Target& target) {
  const glm::ivec2 faces = faces_of(view);
  bill_to_upload(drawing, [&] {
    if (target.capacity() != faces * view.side) target = {};
    target.reserve(faces * view.side, {}, true);
  });
  const DrawList list = prepare_draws(drawing, {{}, 1, list_items(drawing, Shader::shadow)}, Shader::shadow);
  run_pass(drawing.kit, drawing.times, "shadow", list.signatures, [&](bool rehearsal) {
    target.bind();
    if (!rehearsal) target.clear_depth();
    for (int face = 0; face < faces.x * faces.y; ++face) {
      const glm::ivec2 cell(face % 3, face / 3);
      glViewport(cell.x * view.side, cell.y * view.side, view.side, view.side);
      issue_draws_from(drawing, light_to_clip(view, cell) * view.world_to_light, list, 1, rehearsal);
    }
  });
}

}  // namespace

std::string ShadowMaps::aim(const Scene& scene, const Stage& stage, const View& view, const Sphere& bounds) {
  const glm::ivec2 size = frame_size(scene);
  const int side = std::max(size.x, size.y) > 1600 ? 4096 : 2048;
  views_.clear();
  std::string each;
  for (const Light* light : enabled_lights(scene)) {
    if (!light->shadow) continue;
    if (!casters_) casters_ = caster_bounds(stage, bounds);
    views_.push_back(aim_light(*light, light->space == Space::camera ? view.camera_to_world : glm::dmat4(1),
                               *casters_, bounds, side));
    each += fmt::format(" DO({}, {})", views_.size() - 1, static_cast<int>(views_.back().kind));
  }
  return fmt::format("#define FOR_EACH_SHADOW(DO){}\n", each);
}

void ShadowMaps::update(Drawing& drawing) {
  decltype(holes_) holes;
  for (const Look& look : drawing.stage.looks) {
    if (views_.empty()) break;
    const bool mapped = look.alpha != AlphaMode::ignore;
    holes.emplace_back(look.material.opacity.value, look.alpha, mapped ? look.maps[kd_slot] : BoundMap{},
                       mapped ? look.maps[opacity_slot] : BoundMap{});
  }
  if (holes != holes_) {
    for (Slot& slot : slots_) slot.drawn.reset();
    holes_ = std::move(holes);
  }
  if (!views_.empty() && comparing_.name() == 0) {
    comparing_ = GlSampler(glCreateSamplers);
    glSamplerParameteri(comparing_.name(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(comparing_.name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(comparing_.name(), GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  }

  const glm::dmat4 view_to_world =
      glm::scale(drawing.view.camera_to_world, glm::dvec3(drawing.uniforms.unit));
  for (std::size_t i = 0; i < views_.size(); ++i) {
    const ShadowView& view = views_[i];
    if (slots_[i].drawn != view) {
      slots_[i].drawn.reset();
      draw_map(drawing, view, slots_[i].target);
      slots_[i].drawn = view;
    }
    glBindTextureUnit(shadow_unit + i, slots_[i].target.depth());
    glBindSampler(shadow_unit + i, comparing_.name());
    drawing.uniforms.view_to_light.emplace_back(view.world_to_light * view_to_world);
    drawing.uniforms.shadow_lenses.emplace_back(view.zoom, view.side, view.depth_terms);
  }
}

void ShadowMaps::invalidate() {
  casters_.reset();
  for (Slot& slot : slots_) slot.drawn.reset();
}

}  // namespace headlight
