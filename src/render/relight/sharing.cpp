#include "render/relight/sharing.hpp"

#include <algorithm>
#include <array>

#include "render/passes/geometry.hpp"
#include "render/shader/packing.hpp"

namespace headlight {
namespace {

constexpr FeatureSet groupable_features =
    feature_set(Feature::vertex_colors, Feature::edges, Feature::alpha_mask, Feature::discards,
                Feature::unlit_material, Feature::reflective);

/// These are relit from stored fragments, unless they blend in linear light.
constexpr FeatureSet translucent_features =
    feature_set(Feature::translucent, Feature::alpha_blend, Feature::opacity_in_alpha);

/// Clears the values that a relight can change. Whether each was given is kept, since that can choose the
/// shader.
void forget_relightable_values(Material& material) {
  for (const MaterialInput& input : material_inputs) {
    const auto forget = [&]<class T>(T Material::* member) {
      if constexpr (is_a<T, Given>) {
        (material.*member).value = {};
      } else {
        material.*member = {};
      }
    };
    if (input.change == Change::relight) std::visit(forget, input.member);
  }
}

/// The members that shape a light's shadow map. A G-buffer holds the shadows, so frames that differ in these
/// cannot share one.
Light shadow_of(const Light& light) {
  Light shadow;
  shadow.type = light.type;
  shadow.space = light.space;
  shadow.position = light.position;
  shadow.direction.value = light_direction(light);
  shadow.cutoff = light.cutoff;
  return shadow;
}

void forget_lighting(Scene& scene) {
  scene.lighting_model = {};
  scene.ambient = {};
  scene.term = {};
  scene.parameters = {};
  std::vector<Light> geometry;
  for (const Light* light : enabled_lights(scene)) {
    if (light->marker || light->shadow) geometry.push_back(light->marker ? *light : shadow_of(*light));
  }
  scene.lights = geometry;
}

/// The scene's own materials, which may show that it cannot be relit before any mesh is loaded.
std::vector<ResolvedMaterial> materials_of_objects(const Scene& scene) {
  std::vector<ResolvedMaterial> materials;
  for (const Object& object : scene.objects) {
    if (object.mesh && object.material) materials.push_back({material_of(scene, *object.material)});
  }
  return materials;
}

}  // namespace

SharedWork work_shared_by(const Scene& a, const Scene& b) {
  if (a.camera != b.camera) return SharedWork::none;
  const bool is_pbr = a.lighting_model == LightingModel(BuiltInModel::pbr);
  const bool relit = can_relight(a, materials_of_objects(a), blends_in_linear_light(a, is_pbr), 0);
  std::array rest{a, b};
  for (Scene& scene : rest) for_each_material(scene, forget_relightable_values);
  if (rest[0] == rest[1]) return relit ? SharedWork::lighting_pass : SharedWork::mesh_pass;
  if (!relit) return SharedWork::none;
  for (Scene& scene : rest) forget_lighting(scene);
  return rest[0] == rest[1] ? SharedWork::gbuffer : SharedWork::none;
}

MapSet gbuffer_maps_for(std::span<const ResolvedMaterial> materials, InputSet inputs) {
  constexpr MapSet kd_map = map_named("kd_map");
  constexpr MapSet coat_normal = map_named("clearcoat_normal_map");
  constexpr MapSet bumps = map_named("normal_map") | coat_normal;
  constexpr MapSet tangent = map_named("anisotropy_map");
  MapSet present = 0;
  for (const ResolvedMaterial& material : materials) {
    present |=
        material.map_set | (material.vertex_colors ? kd_map : 0) | (material.values.anisotropy ? tangent : 0);
  }
  const bool has_own_coat_normal =
      (present & bumps) != 0 && (lit_inputs_of(materials, inputs) & inputs & input_named("clearcoat")) != 0;
  return (present & factor_maps & maps_of(inputs | inputs_read_by(Reader::lighting))) |
         (has_own_coat_normal ? coat_normal : 0);
}

bool can_relight(const Scene& scene, std::span<const ResolvedMaterial> materials, bool linear_light,
                 MapSet gbuffer_maps, bool uv) {
  constexpr std::size_t most_planes = 8;  // the draw buffers that every driver has
  constexpr std::size_t most_bytes = std::size_t{640} << 20;
  const glm::ivec2 samples = frame_size(scene) * scene.output.antialias;
  const std::size_t planes = count_gbuffer_planes(scene, gbuffer_maps, uv);
  bool outlined = false;
  for_each_object(scene.objects, [&](const Object& object) { outlined = outlined || object.outline; });
  if (outlined) return false;
  if (scene.shading_frequency == Frequency::gouraud || std::max(samples.x, samples.y) > tile_samples ||
      planes > most_planes || sizeof(glm::vec4) * samples.x * samples.y * planes > most_bytes)
    return false;
  return std::ranges::all_of(materials, [&](const ResolvedMaterial& material) {
    // At flat frequency a map scales the terms after the model has run, which a relight cannot repeat.
    const bool maps_come_late =
        scene.shading_frequency == Frequency::flat && (material.map_set & gbuffer_maps) != 0;
    return !maps_come_late && material.values.transmission.value == 0 &&
           (material_features(material, scene) &
            ~(groupable_features | (linear_light ? 0 : translucent_features))) == 0;
  });
}

InputSet lit_inputs_of(std::span<const ResolvedMaterial> materials, InputSet model_inputs) {
  InputSet given = 0;
  for (const ResolvedMaterial& material : materials) given |= inputs_given_by(material.values);
  return given & (model_inputs | inputs_read_by(Reader::lighting));
}

bool suits_a_group(const Scene& scene, const World& world, InputSet model_inputs) {
  // Each light is compiled once for each place, so with more a group takes longer to compile than it saves.
  constexpr std::size_t most_lights = 4;
  constexpr std::size_t most_material_rows = 6;  // with one light, four such materials fill the varyings
  constexpr std::int64_t most_samples = std::int64_t{2048} * 2048;  // a group's pictures then take 64 MB
  const glm::ivec2 samples = frame_size(scene) * scene.output.antialias;
  return std::int64_t{samples.x} * samples.y <= most_samples &&
         std::max(samples.x, samples.y) <= tile_samples && enabled_lights(scene).size() <= most_lights &&
         material_rows(lit_inputs_of(world.materials, model_inputs)) <= most_material_rows;
}

bool can_draw_in_a_group(const Scene& scene, const World& world) {
  // Lit at the vertices, shadows, occlusion and maps need each term as a varying, and there is no room for a
  // group's.
  const bool at_vertices = scene.shading_frequency != Frequency::phong;
  const bool shaded = scene.ambient_occlusion || std::ranges::any_of(enabled_lights(scene), &Light::shadow);
  if (world.linear_light || (at_vertices && shaded)) return false;
  return std::ranges::all_of(world.materials, [&](const ResolvedMaterial& material) {
    return !(at_vertices && material.map_set != 0) &&
           (material_features(material, scene) & ~groupable_features) == 0;
  });
}

}  // namespace headlight
