#include "render/stage.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <span>

#include "render/bounds.hpp"
#include "scene/validate.hpp"

namespace headlight {
namespace {

/// What an object passes on to its children.
struct Inheritance {
  glm::dmat4 to_world{1};
  const Material* material = nullptr;
  const Material* back_material = nullptr;
  std::optional<Color> edges = {};
};

class StageBuilder {
 public:
  StageBuilder(const Scene& scene, const Assets& assets) : scene_(scene), assets_(assets) {}

  Stage build() {
    stage_.warnings = assets_.warnings;
    for (std::string& warning : idle_keys(scene_)) stage_.warnings.push_back(std::move(warning));
    GeometryCount count;
    for (const auto& model : assets_.models) count.add(model->count);
    require_within_limits(count, "the scene's objects");
    for (const Object& object : scene_.objects) add_object(object, {});
    return std::move(stage_);
  }

 private:
  void add_object(const Object& object, Inheritance inherited) {
    ++last_id_;
    inherited.to_world *= local_transform(object);
    if (object.material) inherited.material = &material_of(scene_, *object.material);
    if (object.back_material) inherited.back_material = &material_of(scene_, *object.back_material);
    if (object.edges) inherited.edges = object.edges;
    if (object.mesh) add_model(object, assets_.models[next_model_++], inherited);
    for (const Object& child : object.children) add_object(child, inherited);
  }

  void add_model(const Object& object, const std::shared_ptr<const Model>& model,
                 const Inheritance& inherited) {
    const std::size_t first = stage_.placements.size();
    for (const Instance& instance : model->instances) {
      const Mesh& mesh = model->meshes[instance.mesh];
      stage_.placements.push_back({{model, &mesh}, instance.transform * mesh.to_file});
    }
    glm::dmat4 to_world = inherited.to_world;
    if (object.fit) {
      const Sphere bounds = bounding_sphere(std::span(stage_.placements).subspan(first));
      to_world = glm::translate(glm::scale(to_world, glm::dvec3(1 / bounds.radius)), -bounds.centre);
    }
    known_looks_.clear();
    for (std::size_t placement = first; placement < stage_.placements.size(); ++placement) {
      stage_.placements[placement].to_world = to_world * stage_.placements[placement].to_world;
      add_items(placement, *model, inherited);
    }
  }

  void add_items(std::size_t placement, const Model& model, const Inheritance& inherited) {
    const Mesh& mesh = *stage_.placements[placement].mesh;
    const bool faces = mesh.topology == Topology::faces;
    const std::size_t first = stage_.items.size();
    bool solid = mesh.closed;
    for (const Part& part : mesh.parts) {
      const Material* own = part.material >= 0 ? &model.materials[part.material] : nullptr;
      Item item{placement, &part, find_look(mesh, own, inherited.material, inherited.edges), Side::both,
                last_id_};
      const Look& look = stage_.looks[item.look];
      solid = solid && look.solid();
      const bool own_back = scene_.two_sided && inherited.back_material != nullptr;
      const bool front_only = part.paired || (look.material.front_only && !own_back);
      // A vertex is lit for one side only, so its two sides take two draws.
      const bool two_draws = own_back || (scene_.two_sided && scene_.shading_frequency != Frequency::phong);
      if (faces && (front_only || two_draws)) item.side = Side::front;
      stage_.items.push_back(item);
      if (faces && two_draws && !front_only) {
        item.side = Side::back;
        if (own_back) item.look = find_look(mesh, own, inherited.back_material, inherited.edges);
        stage_.items.push_back(item);
      }
    }
    for (Item& item : std::span(stage_.items).subspan(first)) item.hides_its_back = solid;
  }

  std::size_t find_look(const Mesh& mesh, const Material* own, const Material* chosen,
                        const std::optional<Color>& edges) {
    const bool faces = mesh.topology == Topology::faces;
    const std::tuple key(own, chosen, mesh.vertices.colors.empty(), mesh.colors_translucent,
                         mesh.vertices.uv.empty(), faces);
    const auto [entry, is_new] = known_looks_.try_emplace(key, stage_.looks.size());
    if (is_new) {
      stage_.looks.push_back(make_look(mesh, own, chosen));
      if (faces) stage_.looks.back().edges = edges;
      if (chosen != nullptr && mesh.vertices.uv.empty()) {
        for_each_map(*chosen, [&](const Map& map) {
          stage_.warnings.push_back(map.path + " is left off a mesh that has no texture coordinates");
        });
      }
    }
    return entry->second;
  }

  [[nodiscard]] Look make_look(const Mesh& mesh, const Material* own, const Material* chosen) const {
    Look look;
    Material& material = look.material;
    if (own != nullptr) material = *own;
    if (chosen != nullptr) material = laid_over(material, *chosen);
    look.vertex_colors = !mesh.vertices.colors.empty() && material.vertex_colors.value;
    if (!mesh.vertices.uv.empty()) {
      look.maps = {bind(material.kd_map, material),
                   bind(uses_pbr(scene_) ? material.metallic_roughness_map : material.ks_map, material),
                   bind(material.ke_map, material), bind(material.normal_map, material),
                   bind(material.opacity_map, material)};
    }
    const Texture* kd_map = look.maps[kd_slot].texture.get();
    const bool tinted = look.vertex_colors || kd_map != nullptr;
    if (own == nullptr && !tinted && scene_.default_material)
      return make_look(mesh, &*scene_.default_material, chosen);
    if (tinted && !material.kd) material.kd.value = grey(1);
    if (look.maps[ke_slot].texture && !material.ke) material.ke.value = grey(1);
    const bool has_alpha = (look.vertex_colors && mesh.colors_translucent) ||
                           (kd_map != nullptr && kd_map->translucent) ||
                           look.maps[opacity_slot].texture != nullptr;
    if (has_alpha) look.alpha = material.alpha_mode;
    return look;
  }

  [[nodiscard]] BoundMap bind(const std::optional<Map>& map, const Material& material) const {
    const auto found = map ? assets_.textures.find(map->path) : assets_.textures.end();
    if (found == assets_.textures.end() || (map->may_be_heights && !found->second->holds_normals)) return {};
    BoundMap bound{found->second, *map};
    for (int column = 0; column < 3; ++column)
      bound.map.transform[column] *= glm::vec2(material.uv_scale.value.value);
    if (material.wrap) bound.map.wrap_u = bound.map.wrap_v = material.wrap.value;
    if (material.filter) bound.map.filter = material.filter.value;
    return bound;
  }

  const Scene& scene_;
  const Assets& assets_;
  Stage stage_;
  std::uint32_t last_id_ = 0;
  std::size_t next_model_ = 0;
  std::map<std::tuple<const Material*, const Material*, bool, bool, bool, bool>, std::size_t>
      known_looks_;  // this object's
};

}  // namespace

bool Stage::has_translucent_items() const {
  return std::any_of(looks.begin(), looks.end(), [](const Look& look) { return look.translucent(); });
}

Stage build_stage(const Scene& scene, const Assets& assets) { return StageBuilder(scene, assets).build(); }

}  // namespace headlight
