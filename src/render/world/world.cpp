#include "render/world/world.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <span>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "mesh/choose.hpp"
#include "mesh/load.hpp"
#include "render/world/bounds.hpp"
#include "scene/validate.hpp"

namespace headlight {
namespace {

/// What an object passes on to its children.
struct Inheritance {
  glm::dmat4 to_world{1};
  const Material* material = nullptr;
  const Material* back_material = nullptr;
  std::optional<Color> edges = {};
  std::optional<Color> outline = {};
  std::optional<double> point_size = {};
};

void add_edges(ResolvedMaterial& material, const Color& color) {
  material.values.edges = color;
  if (material.values.opacity.value > 0) return;
  material.wireframe = true;
  material.values.opacity.value = 1;
  material.values.front_only = false;
  material.alpha = AlphaMode::ignore;
  material.glass = material.faded = false;
}

glm::dmat4 upright_turn(const Object& object, const Camera& camera) {
  const auto* file = std::get_if<FilePath>(&*object.mesh);
  const glm::dvec3 own =
      file != nullptr && conventions_of(file->path).z_up ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0);
  return {upright_axes(up_of(camera)) * glm::transpose(upright_axes(object.mesh_up.value_or(own)))};
}

const Camera& camera_of(const MeshAsset& asset, const NameOrIndex& wanted) {
  const std::optional<Camera>& camera = choose(asset.cameras, wanted, "camera", asset.name).camera;
  if (!camera) {
    throw bad_input(
        "{}: its camera {} cannot be used; camera.from_file takes a glTF's camera that is on a node",
        asset.name, excerpt(text_of(wanted)));
  }
  return *camera;
}

class WorldBuilder {
 public:
  WorldBuilder(const Scene& scene, const Assets& assets) : scene_(scene), assets_(assets) {}

  World build() {
    world_.srgb = is_srgb(scene_.gamma, *assets_.lighting_model);
    world_.warnings = assets_.warnings;
    for (std::string& warning : idle_keys(scene_)) world_.warnings.push_back(std::move(warning));
    GeometryCount count;
    for (const auto& asset : assets_.meshes) count.add(asset->count);
    require_within_limits(count, "the scene's objects");
    for (const Object& object : scene_.objects) add_object(object, {});
    world_.linear_light =
        world_.has_glass() || (world_.has_translucent_materials() &&
                               blends_in_linear_light(scene_, assets_.lighting_model->physically_based));
    if (const std::size_t lights = enabled_lights(scene_).size() + world_.file_lights.size();
        lights > limits::lights)
      throw bad_input("file_lights: that makes {} lights; the limit is {} lights", lights, limits::lights);
    return std::move(world_);
  }

 private:
  void add_object(const Object& object, Inheritance inherited) {
    ++last_id_;
    inherited.to_world *= local_transform(object);
    if (object.material) inherited.material = &material_of(scene_, *object.material);
    if (object.back_material) inherited.back_material = &material_of(scene_, *object.back_material);
    if (object.edges) inherited.edges = object.edges;
    if (object.outline) inherited.outline = object.outline;
    if (object.point_size) inherited.point_size = object.point_size;
    if (object.mesh) add_asset(object, assets_.meshes[next_asset_++], inherited);
    for (const Object& child : object.children) add_object(child, inherited);
  }

  void add_asset(const Object& object, const std::shared_ptr<const MeshAsset>& asset,
                 const Inheritance& inherited) {
    std::vector<PlacedMesh> framed;
    for (const auto& [mesh, transform, first_group] : asset->instances) {
      const std::shared_ptr<const Mesh>& outline = mesh->without_strays ? mesh->without_strays : mesh;
      framed.push_back({outline, transform * outline->to_file});
    }
    if (asset->clip_outline) framed = {{asset->clip_outline, asset->clip_outline->to_file}};
    glm::dmat4 to_world = inherited.to_world;
    if (object.upright) to_world *= upright_turn(object, scene_.camera);
    if (object.fit) {
      const Sphere bounds = bounding_sphere(framed);
      to_world = glm::translate(glm::scale(to_world, glm::dvec3(1 / bounds.radius)), -bounds.centre);
    }
    for (const PlacedMesh& placed : framed)
      world_.framed.push_back({placed.mesh, to_world * placed.to_world});
    for (std::size_t i = 0; object.file_lights && i < asset->lights.size(); ++i)
      world_.file_lights.push_back(moved(asset->lights[i], to_world));
    if (scene_.camera.from_file && next_asset_ == 1)
      world_.file_camera = moved(camera_of(*asset, *scene_.camera.from_file), to_world);
    if (next_asset_ == 1) world_.first_file_to_world = to_world * asset->to_standard;
    world_.groups.push_back({next_group_, last_id_, asset->group_names});
    object_scale_ = mean_scale(to_world);
    known_materials_.clear();
    for (const auto& [mesh, transform, first_group] : asset->instances) {
      const std::size_t placed = world_.meshes.size();
      world_.meshes.push_back({mesh, to_world * (transform * mesh->to_file)});
      add_primitives(placed, *asset, next_group_ + first_group, inherited);
      if (inherited.outline && mesh->topology == Topology::faces)
        world_.outlined.push_back({placed, *inherited.outline, object.crease_angle.value});
    }
    next_group_ += asset->group_names->size();
  }

  void add_primitives(std::size_t placed, const MeshAsset& asset, Index first_group,
                      const Inheritance& inherited) {
    const Mesh& mesh = *world_.meshes[placed].mesh;
    const bool faces = mesh.topology == Topology::faces;
    const std::size_t first = world_.primitives.size();
    bool solid = mesh.closed;
    world_.triangles += faces ? mesh.indices.size() / 3 : 0;
    for (const Part& part : mesh.parts) {
      const Material* own = part.material >= 0 ? &asset.materials[part.material] : nullptr;
      Primitive primitive{.placed = placed,
                          .part = &part,
                          .material = find_material(mesh, own, inherited.material, inherited.edges),
                          .group = first_group + part.group,
                          .point_size = inherited.point_size};
      const ResolvedMaterial& material = world_.materials[primitive.material];
      solid = solid && material.is_solid();
      const bool own_back = scene_.two_sided && inherited.back_material != nullptr;
      const bool front_only = part.paired || (material.values.front_only && !own_back);
      // A vertex is lit for one side only, so its two sides take two draws.
      const bool two_draws = own_back || (scene_.two_sided && scene_.shading_frequency != Frequency::phong);
      if (faces && (front_only || two_draws)) primitive.side = Side::front;
      world_.primitives.push_back(primitive);
      if (faces && two_draws && !front_only) {
        primitive.side = Side::back;
        if (own_back) primitive.material = find_material(mesh, own, inherited.back_material, inherited.edges);
        world_.primitives.push_back(primitive);
      }
    }
    for (Primitive& primitive : std::span(world_.primitives).subspan(first)) primitive.hides_its_back = solid;
  }

  /// `own` is the mesh file's material and `chosen` the scene's. Either may be null.
  std::size_t find_material(const Mesh& mesh, const Material* own, const Material* chosen,
                            const std::optional<Color>& edges) {
    const Vertices& vertices = mesh.vertices;
    const bool faces = mesh.topology == Topology::faces;
    const MeshTraits traits{vertices.colors.empty(), mesh.colors_translucent, vertices.uv.empty(),
                            vertices.uv2.empty(), faces};
    const auto [entry, is_new] = known_materials_.try_emplace({own, chosen, traits}, world_.materials.size());
    if (!is_new) return entry->second;
    world_.materials.push_back(resolve(mesh, own, chosen));
    if (faces && edges) add_edges(world_.materials.back(), *edges);
    const auto warn = [&](const Map& map) {
      if (assets_.textures.contains(map.path) && left_off_.insert(map.path).second)
        world_.warnings.push_back(map.path + " is left off a mesh that has no texture coordinates");
    };
    if (vertices.uv.empty() && chosen != nullptr) for_each_map(*chosen, warn);
    if (vertices.uv.empty() && faces) for_each_map(world_.materials.back().values, warn);
    return entry->second;
  }

  [[nodiscard]] ResolvedMaterial resolve(const Mesh& mesh, const Material* own,
                                         const Material* chosen) const {
    ResolvedMaterial material{own != nullptr ? *own : Material()};
    Material& values = material.values;
    // The file's distance grows with the object, as its thickness does, so that the glass keeps its colour.
    values.attenuation_distance.value =
        std::clamp(values.attenuation_distance.value * object_scale_, 1e-30, 1e30);
    if (chosen != nullptr) values = laid_over(values, *chosen);
    if (values.transmission.value > 0 && !values.unlit)
      (assets_.lighting_model->transmits ? material.glass : material.faded) = true;
    material.vertex_colors = !mesh.vertices.colors.empty() && values.vertex_colors.value;
    for_each_row(mesh.vertices.uv.empty() ? 0 : all_maps,
                 [&](std::size_t row) { bind_map(row, mesh, material); });

    const BoundMap* kd_map = material.find_map("kd_map");
    const bool tinted = material.vertex_colors || kd_map != nullptr;
    if (own == nullptr && !tinted && scene_.default_material)
      return resolve(mesh, &*scene_.default_material, chosen);
    if (tinted && !values.kd) values.kd.value = grey(1);
    if (!values.ka) values.ka = values.kd.value;
    if (material.find_map("ke_map") != nullptr && !values.ke) values.ke.value = grey(1);
    // A file's factor for its emissive map is usually white, and alone would make the whole surface glow.
    if (own != nullptr && own->ke_map && material.find_map("ke_map") == nullptr &&
        (chosen == nullptr || !chosen->ke))
      values.ke.value = grey(0);
    const bool has_alpha = (material.vertex_colors && mesh.colors_translucent) ||
                           (kd_map != nullptr && kd_map->texture->translucent) ||
                           material.find_map("opacity_map") != nullptr;
    if (has_alpha) material.alpha = values.alpha_mode;
    return material;
  }

  void bind_map(std::size_t row, const Mesh& mesh, ResolvedMaterial& material) const {
    const Material& values = material.values;
    const std::optional<Map>& given = values.*material_inputs[row].map.member;
    const auto found = given ? assets_.textures.find(given->path) : assets_.textures.end();
    if (found == assets_.textures.end() || (given->may_be_heights && !found->second->holds_normals)) return;
    material.map_set |= MapSet{1} << row;
    Map& map = material.maps.emplace_back(BoundMap{row, found->second, *given}).map;
    for (int column = 0; column < 3; ++column)
      map.transform[column] *= glm::vec2(values.uv_scale.value.value);
    if (values.wrap) map.wrap_u = map.wrap_v = values.wrap.value;
    if (values.filter) {
      map.filter = values.filter.value;
      map.minification = Minification::of(map.filter);
    }
    if (mesh.vertices.uv2.empty()) map.uv_set = 0;
  }

  using MeshTraits = std::array<bool, 5>;  // all that resolve() asks of a mesh

  const Scene& scene_;
  const Assets& assets_;
  World world_;
  std::uint32_t last_id_ = 0;
  std::uint32_t next_group_ = 1;
  std::size_t next_asset_ = 0;
  double object_scale_ = 1;
  std::set<std::string> left_off_;  // the maps that have been warned of
  /// The materials that the current object has added to the world, by what each was resolved from.
  std::map<std::tuple<const Material*, const Material*, MeshTraits>, std::size_t> known_materials_;
};

}  // namespace

const BoundMap* ResolvedMaterial::find_map(std::string_view key) const {
  for (const BoundMap& each : maps) {
    if (material_inputs[each.row].map.key == key) return &each;
  }
  return nullptr;
}

bool World::has_translucent_materials() const {
  return std::ranges::any_of(materials, &ResolvedMaterial::is_translucent);
}

bool World::has_glass() const { return std::ranges::any_of(materials, &ResolvedMaterial::glass); }

Scene with_files_own(Scene scene, const World& world) {
  scene.lights.append_range(world.file_lights);
  if (const std::optional<Camera>& own = world.file_camera) {
    Camera& camera = scene.camera;
    std::tie(camera.pose, camera.convention, camera.projection, camera.fov, camera.height) =
        std::tie(own->pose, own->convention, own->projection, own->fov, own->height);
    if (!camera.near) camera.near = own->near;
    if (!camera.far) camera.far = own->far;
  }
  return scene;
}

World build_world(const Scene& scene, const Assets& assets) { return WorldBuilder(scene, assets).build(); }

}  // namespace headlight
