// A scene and its assets, resolved into placed meshes, their materials, and the primitives to draw.
#pragma once

#include "render/world/assets.hpp"
#include "scene/view.hpp"

namespace headlight {

struct BoundMap {
  std::size_t row = 0;  // of material_inputs
  std::shared_ptr<const Texture> texture;
  Map map;  // with the material's uv_scale, wrap and filter applied
};

/// The mesh file's material with the scene's laid over it, and every default settled for one kind of mesh.
struct ResolvedMaterial {
  Material values;
  std::vector<BoundMap> maps = {};  // those that can be drawn, in the table's order
  MapSet map_set = 0;
  bool vertex_colors = false;
  bool wireframe = false;  // it has edges and was given opacity 0, so its edges alone are drawn, opaque
  AlphaMode alpha = AlphaMode::ignore;  // `ignore` also where nothing has any alpha
  bool glass = false;                   // it has transmission, and the lighting model draws that
  bool faded = false;                   // it has transmission, which is drawn as opacity

  /// Null if it has no such map.
  [[nodiscard]] const BoundMap* find_map(std::string_view key) const;
  [[nodiscard]] bool is_translucent() const {
    return alpha == AlphaMode::blend || values.opacity.value < 1 || faded;
  }
  [[nodiscard]] bool is_solid() const {
    return !is_translucent() && alpha == AlphaMode::ignore && !wireframe;
  }
};

struct PlacedMesh {
  std::shared_ptr<const Mesh> mesh;
  glm::dmat4 to_world{1};
  bool operator==(const PlacedMesh&) const = default;
};

enum class Side { both, front, back };

/// A part of a placed mesh with one material, as in glTF. It takes one draw call.
struct Primitive {
  std::size_t placed = 0;  // in World::meshes
  const Part* part = nullptr;
  std::size_t material = 0;  // in World::materials
  Side side = Side::both;
  std::uint32_t group = 0;      // its number in the part layer, from 1
  bool hides_its_back = false;  // its mesh is closed and wholly opaque
  std::optional<double> point_size = {};
  bool is_marker = false;  // it stands for a light, and is only in the picture
};

/// The groups of one object's mesh, which are numbered on from `first`.
struct ObjectGroups {
  std::uint32_t first = 1;
  std::uint32_t object_id = 0;
  std::shared_ptr<const std::vector<std::string>> names;
};

struct Outlined {
  std::size_t placed = 0;
  Color color;
  double crease_angle = 0;
};

struct World {
  std::vector<PlacedMesh> meshes;
  /// What the camera is fitted to: the meshes without their stray vertices, or the outline of a whole clip.
  std::vector<PlacedMesh> framed;
  std::vector<ResolvedMaterial> materials;
  std::vector<Primitive> primitives;
  std::vector<Outlined> outlined;
  std::vector<ObjectGroups> groups;
  glm::dmat4 first_file_to_world{1};  // for the first mesh, from its file's own axes and unit
  std::size_t triangles = 0;          // of the scene's objects
  bool srgb = false;                  // the scene's gamma, or else its lighting model's
  bool linear_light = false;  // it is drawn into floats, and tone mapped only once its surfaces are blended
  std::vector<Light> file_lights;
  std::optional<Camera> file_camera;
  std::vector<std::string> warnings;  // about what the scene and its files ask for and cannot get

  [[nodiscard]] bool has_translucent_materials() const;
  [[nodiscard]] bool has_glass() const;
};

/// The scene with the lights and the camera that it takes from its mesh files.
Scene with_files_own(Scene scene, const World& world);

World build_world(const Scene& scene, const Assets& assets);

/// Whether translucent surfaces are blended before tone mapping, and not as the picture's bytes.
inline bool blends_in_linear_light(const Scene& scene, bool physically_based) {
  return physically_based || scene.tone_map != ToneMap::none || scene.exposure != 1;
}

}  // namespace headlight
