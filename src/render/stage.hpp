// A scene and its assets, flattened into what is to be drawn. No OpenGL is involved.
#pragma once

#include <array>

#include "render/assets.hpp"
#include "scene/view.hpp"

namespace headlight {

/// The gloss map is ks_map, or under pbr the metallic-roughness map. shaders/maps.glsl follows this order.
enum MapSlot : std::uint8_t { kd_slot, gloss_slot, ke_slot, normal_slot, opacity_slot, map_slot_count };

struct BoundMap {
  std::shared_ptr<const Texture> texture;  // null for an empty slot
  Map map;                                 // with the material's uv_scale, wrap and filter applied
  bool operator==(const BoundMap&) const = default;
};

/// A material with everything settled for one kind of mesh.
struct Look {
  Material material;
  std::array<BoundMap, map_slot_count> maps;
  std::optional<Color> edges;
  bool vertex_colors = false;
  AlphaMode alpha = AlphaMode::ignore;  // `ignore` also where nothing has any alpha

  [[nodiscard]] bool translucent() const { return alpha == AlphaMode::blend || material.opacity.value < 1; }
  [[nodiscard]] bool solid() const { return !translucent() && alpha == AlphaMode::ignore; }
};

/// A mesh where it stands.
struct Placement {
  std::shared_ptr<const Mesh> mesh;
  glm::dmat4 to_world{1};
  bool operator==(const Placement&) const = default;
};

enum class Side { both, front, back };

/// One draw call's worth: a part of a placed mesh with one look.
struct Item {
  std::size_t placement = 0;
  const Part* part = nullptr;
  std::size_t look = 0;
  Side side = Side::both;
  std::uint32_t object_id = 0;
  bool hides_its_back = false;  // its mesh is closed and wholly opaque
};

struct Stage {
  std::vector<Placement> placements;
  std::vector<Look> looks;
  std::vector<Item> items;
  std::vector<std::string> warnings;  // about what the scene and its files ask for and cannot get

  [[nodiscard]] const Mesh& mesh_of(const Item& item) const { return *placements[item.placement].mesh; }
  [[nodiscard]] bool has_translucent_items() const;
};

Stage build_stage(const Scene& scene, const Assets& assets);

}  // namespace headlight
