// Materials, as both scenes and mesh files give them.
#pragma once

#include <memory>
#include <optional>

#include "scene/values.hpp"

namespace headlight {

enum class Wrap { repeat, clamp, mirror };
enum class Filter { linear, nearest };

/// How a map is sampled where its texels are smaller than a sample.
struct Minification {
  Filter within_level = Filter::linear;
  std::optional<Filter> between_levels = Filter::linear;  // without it, only the full-size image is read

  /// What a scene's `filter` stands for.
  static Minification of(Filter filter) {
    return {filter, filter == Filter::linear ? std::optional(filter) : std::nullopt};
  }
  auto operator<=>(const Minification&) const = default;
};

/// A texture and how to sample it. A scene gives only the path; mesh files may give the rest.
struct Map : FilePath {
  std::shared_ptr<const std::string> embedded = nullptr;  // the encoded image; `path` then only names it
  std::string problem = {};     // why the image that a mesh file names is left out; `path` is then empty
  bool may_be_heights = false;  // a "bump" map, used only if it holds normals
  std::size_t uv_set = 0;
  glm::mat3x2 transform{1};  // of texture coordinates, whose origin is the image's bottom left
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Filter filter = Filter::linear;  // where a texel is larger than a sample
  Minification minification = {};
  bool operator==(const Map&) const = default;
};

/// What the alpha of kd_map and of vertex colours does.
enum class AlphaMode { blend, mask, ignore };

/// material_inputs.hpp has a row for each value that the shaders read.
struct Material {
  Given<Color> kd{grey(0.6)};
  std::optional<Color> ka;
  Given<Color> ks{grey(0.3)};
  Given<Color> ke{grey(0)};
  Given<double> shininess{32};
  Given<double> opacity{1};
  Given<double> reflectivity{0};
  Given<double> metallic{0};
  Given<double> roughness{0.5};
  Given<bool> vertex_colors{true};
  Given<bool> file_maps{true};
  std::optional<Map> kd_map;
  std::optional<Map> ks_map;
  std::optional<Map> ke_map;
  std::optional<Map> normal_map;
  Given<Splat<glm::dvec2>> uv_scale;
  Given<Wrap> wrap{Wrap::repeat};
  Given<Filter> filter{Filter::linear};

  // glTF's extensions, with its meanings and defaults.
  Given<double> ior{1.5};
  Given<double> specular{1};
  Given<Color> specular_color{grey(1)};
  Given<double> clearcoat{0};
  Given<double> clearcoat_roughness{0};
  Given<Color> sheen_color{grey(0)};
  Given<double> sheen_roughness{0};
  Given<double> transmission{0};
  Given<double> thickness{0};
  Given<Color> attenuation_color{grey(1)};
  Given<double> attenuation_distance{1e30};
  Given<double> iridescence{0};
  Given<double> iridescence_ior{1.3};
  Given<double> iridescence_thickness{400};
  Given<double> anisotropy{0};
  Given<double> anisotropy_rotation{0};
  std::optional<Map> occlusion_map;

  // Only mesh files give these.
  Given<double> occlusion{1};
  Given<double> occlusion_strength{1};
  Given<double> roughness_gloss{0};                // a glossiness, which lowers the roughness
  Given<double> iridescence_thickness_least{100};  // where its map is black
  Given<double> clearcoat_normal_scale{1};
  std::optional<Map> gloss_map;
  std::optional<Map> specular_map;
  std::optional<Map> specular_color_map;
  std::optional<Map> clearcoat_map;
  std::optional<Map> clearcoat_roughness_map;
  std::optional<Map> clearcoat_normal_map;
  std::optional<Map> sheen_color_map;
  std::optional<Map> sheen_roughness_map;
  std::optional<Map> transmission_map;
  std::optional<Map> thickness_map;
  std::optional<Map> iridescence_map;
  std::optional<Map> iridescence_thickness_map;
  std::optional<Map> anisotropy_map;
  std::string name;
  std::optional<Map> metallic_map;
  std::optional<Map> roughness_map;
  std::optional<Map> opacity_map;
  AlphaMode alpha_mode = AlphaMode::blend;
  double alpha_cutoff = 0.5;
  double normal_scale = 1;
  bool unlit = false;
  bool front_only = false;

  std::optional<Color> edges;  // copied from the object, when the two are put together for drawing

  bool operator==(const Material&) const = default;
};

/// `under`, with every key that `over` names replaced.
Material laid_over(Material under, const Material& over);

/// Exporters name a colour map again as the opacity map, to say that its alpha counts, which it does anyway.
void drop_redundant_opacity_map(Material& material);

/// For a file's classic material: sets the roughness that gives a highlight of the same width.
void derive_pbr_values(Material& material);

/// For a file's PBR material: sets the ks and shininess that look most like it.
void derive_classic_values(Material& material);

}  // namespace headlight
