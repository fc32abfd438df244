// The values of a material that the shaders read, declared once. From this table come the scene's keys, the
// GLSL structs, the samplers, the packing of uniforms, and which changes a relight can absorb.
#pragma once

#include <bit>
#include <utility>
#include <variant>

#include "scene/field.hpp"
#include "scene/material.hpp"

namespace headlight {

/// What reads an input. A pass is given only the inputs of its own readers.
enum class Reader : std::uint8_t {
  model,     // the lighting model, as a member of its Surface
  modifier,  // with_maps(), which folds it into the model's input whose key is this one's less its last word
  lighting,  // the code that sums the model's terms and finishes the colour
  normal,    // the code that finds a sample's normal
  coverage,  // the code that decides whether a sample is there at all
};

/// What a frame needs when it differs from its neighbour in this input's value.
enum class Change : std::uint8_t { redraw, relight };

enum class ColorSpace : std::uint8_t { data, srgb };  // `srgb` is decoded when the scene's gamma is

/// A texture that goes with an input. Several inputs may share one.
struct InputMap {
  std::string_view key = {};
  std::optional<Map> Material::* member = nullptr;
  std::string_view channels = {};  // those that multiply the input; none if mesh.frag applies it by hand
  ColorSpace space = ColorSpace::data;
  std::string_view meaning = {};  // with one, it is also a key of the scene
  std::string_view turns = {};    // the direction of a Point that it turns, with its components
};

struct MaterialInput {
  std::string_view key;
  std::variant<Given<Color> Material::*, std::optional<Color> Material::*, Given<double> Material::*,
               double Material::*, bool Material::*>
      member;
  Reader reader;
  Change change = Change::redraw;
  std::string_view meaning = {};  // with one, it is also a key of the scene
  Range range = {};
  InputMap map = {};

  [[nodiscard]] constexpr bool is_color() const { return member.index() < 2; }
};

// clang-format off
inline constexpr auto material_inputs = std::to_array<MaterialInput>({
  {"kd", &Material::kd, Reader::model, Change::relight, "Diffuse colour; the base colour under pbr. Its default is 1 with a kd_map or vertex colours.", non_negative,
      {"kd_map", &Material::kd_map, "rgb", ColorSpace::srgb, "An image that multiplies ka and kd; its alpha multiplies opacity."}},
  {"ka", &Material::ka, Reader::model, Change::relight, "Ambient colour; kd by default.", non_negative,
      {"kd_map", &Material::kd_map, "rgb"}},
  {"ks", &Material::ks, Reader::model, Change::relight, "Specular colour.", non_negative,
      {"ks_map", &Material::ks_map, "rgb", ColorSpace::srgb, "An image that multiplies ks."}},
  {"ke", &Material::ke, Reader::lighting, Change::relight, "Emitted colour.", non_negative,
      {"ke_map", &Material::ke_map, "rgb", ColorSpace::srgb, "An image that multiplies ke, whose default is then 1."}},
  {"shininess", &Material::shininess, Reader::model, Change::relight, "The specular exponent: higher gives a smaller highlight.", non_negative},
  {"opacity", &Material::opacity, Reader::coverage, Change::redraw, "1 is opaque and 0 invisible.", fraction,
      {"opacity_map", &Material::opacity_map}},
  {"reflectivity", &Material::reflectivity, Reader::lighting, Change::relight, "How far the colour is mixed towards the mirrored environment.", fraction},
  {"metallic", &Material::metallic, Reader::model, Change::relight, "Under pbr: 0 is a dielectric and 1 a metal.", fraction,
      {"metallic_map", &Material::metallic_map, "b"}},
  {"roughness", &Material::roughness, Reader::model, Change::relight, "Under pbr: 0 is polished and 1 matte.", fraction,
      {"roughness_map", &Material::roughness_map, "g"}},
  {"normal_scale", &Material::normal_scale, Reader::normal, Change::redraw, "", {},
      {"normal_map", &Material::normal_map, "", ColorSpace::data, "Tangent-space normals, green pointing up. Used at phong frequency."}},
  {"alpha_cutoff", &Material::alpha_cutoff, Reader::coverage},
  {"unlit", &Material::unlit, Reader::lighting},
  {"edges", &Material::edges, Reader::lighting},
  // From here on, an input that a material does not give is a constant in its shader.
  {"ior", &Material::ior, Reader::model, Change::relight, "Under pbr: the index of refraction, which sets how much a dielectric reflects. 0 stands for infinity.", {0, 100}},
  {"specular", &Material::specular, Reader::model, Change::relight, "Under pbr: scales a dielectric's reflection.", fraction,
      {"specular_map", &Material::specular_map, "a"}},
  {"specular_color", &Material::specular_color, Reader::model, Change::relight, "Under pbr: tints a dielectric's reflection where it is seen head on.", non_negative,
      {"specular_color_map", &Material::specular_color_map, "rgb", ColorSpace::srgb}},
  {"clearcoat", &Material::clearcoat, Reader::model, Change::relight, "Under pbr: the strength of a layer of varnish.", fraction,
      {"clearcoat_map", &Material::clearcoat_map, "r"}},
  {"clearcoat_roughness", &Material::clearcoat_roughness, Reader::model, Change::relight, "The varnish's own roughness.", fraction,
      {"clearcoat_roughness_map", &Material::clearcoat_roughness_map, "g"}},
  {"clearcoat_normal_scale", &Material::clearcoat_normal_scale, Reader::normal, Change::redraw, "", {},
      {"clearcoat_normal_map", &Material::clearcoat_normal_map, "", ColorSpace::data, "", "coat_normal.xyz"}},
  {"sheen_color", &Material::sheen_color, Reader::model, Change::relight, "Under pbr: the colour of fibres that catch the light at the rim, as on velvet.", fraction,
      {"sheen_color_map", &Material::sheen_color_map, "rgb", ColorSpace::srgb}},
  {"sheen_roughness", &Material::sheen_roughness, Reader::model, Change::relight, "How far the sheen spreads from the rim.", fraction,
      {"sheen_roughness_map", &Material::sheen_roughness_map, "a"}},
  {"transmission", &Material::transmission, Reader::model, Change::redraw, "1 is glass, tinted by kd. Under a classic model it takes away up to three quarters of the opacity.", fraction,
      {"transmission_map", &Material::transmission_map, "r"}},
  {"thickness", &Material::thickness, Reader::model, Change::relight, "How far light travels in the glass, in the mesh's units. At 0 it is a thin wall, and does not refract.", non_negative,
      {"thickness_map", &Material::thickness_map, "g"}},
  {"attenuation_color", &Material::attenuation_color, Reader::model, Change::relight, "What white light turns into after attenuation_distance in the glass.", fraction},
  {"attenuation_distance", &Material::attenuation_distance, Reader::model, Change::relight, "In the scene's units.", {1e-30}},
  {"iridescence", &Material::iridescence, Reader::model, Change::relight, "Under pbr: the strength of a thin film's colours, as on a soap bubble.", fraction,
      {"iridescence_map", &Material::iridescence_map, "r"}},
  {"iridescence_ior", &Material::iridescence_ior, Reader::model, Change::relight, "The film's index of refraction.", {1, 100}},
  {"iridescence_thickness", &Material::iridescence_thickness, Reader::model, Change::relight, "The film's thickness, in nanometres.", non_negative,
      {"iridescence_thickness_map", &Material::iridescence_thickness_map, "g"}},
  {"iridescence_thickness_least", &Material::iridescence_thickness_least, Reader::modifier},
  {"anisotropy", &Material::anisotropy, Reader::model, Change::relight, "Under pbr: stretches highlights along u, as on brushed metal. Without texture coordinates, round the mesh's Y axis.", fraction,
      {"anisotropy_map", &Material::anisotropy_map, "b", ColorSpace::data, "", "tangent.xyzw"}},
  {"anisotropy_rotation", &Material::anisotropy_rotation, Reader::model, Change::relight, "Turns that direction from u towards v, in radians."},
  {"occlusion", &Material::occlusion, Reader::model, Change::redraw, "", {},
      {"occlusion_map", &Material::occlusion_map, "r", ColorSpace::data, "Under pbr: an image whose red multiplies the ambient and environment light."}},
  {"occlusion_strength", &Material::occlusion_strength, Reader::modifier},
  {"roughness_gloss", &Material::roughness_gloss, Reader::modifier, Change::redraw, "", {},
      {"gloss_map", &Material::gloss_map, "a"}}});
// clang-format on

/// Bit n stands for row n of the table. A map that several rows share is identified by the first of them.
using InputSet = std::uint64_t;
using MapSet = std::uint64_t;
static_assert(material_inputs.size() <= 64);

constexpr bool has_row(std::uint64_t set, std::size_t row) { return (set >> row & 1U) != 0; }

template <class Test>
constexpr InputSet inputs_where(const Test& test) {
  InputSet set = 0;
  for (std::size_t row = 0; row < material_inputs.size(); ++row) {
    if (test(material_inputs[row])) set |= InputSet{1} << row;
  }
  return set;
}

constexpr InputSet inputs_read_by(Reader reader) {
  return inputs_where([&](const MaterialInput& input) { return input.reader == reader; });
}

constexpr InputSet input_named(std::string_view key) {
  return inputs_where([&](const MaterialInput& input) { return input.key == key; });
}

/// Those that cost nothing unless a material gives them.
constexpr InputSet optional_inputs = ~(input_named("ior") - 1);

/// Those that decide how much of a glass is left, where it is drawn as opacity.
constexpr InputSet fading_inputs = input_named("transmission") | input_named("metallic");

/// The colours that a study of highlights leaves alone. No other input is derived into them.
constexpr InputSet body_colors = input_named("kd") | input_named("ka") | input_named("ke");
inline auto body_colors_of(const Material& material) {
  return std::tuple(material.kd, material.ka, material.ke);
}

/// The first row that has this map. It is past the last row if no map has this key.
constexpr std::size_t map_row(std::string_view key) {
  return std::countr_zero(inputs_where([&](const MaterialInput& input) { return input.map.key == key; }));
}

constexpr MapSet map_named(std::string_view key) { return MapSet{1} << map_row(key); }

/// The maps that go with any of `inputs`.
constexpr MapSet maps_of(InputSet inputs) {
  MapSet maps = 0;
  for (std::size_t row = 0; row < material_inputs.size(); ++row) {
    if (has_row(inputs, row) && !material_inputs[row].map.key.empty())
      maps |= map_named(material_inputs[row].map.key);
  }
  return maps;
}

constexpr MapSet all_maps = maps_of(~InputSet{0});

/// The maps that multiply their inputs, and so the ones that a G-buffer holds.
constexpr MapSet factor_maps =
    maps_of(inputs_where([](const MaterialInput& input) { return !input.map.channels.empty(); }));

/// Calls visit(row) for each row of a set.
template <class Visit>
void for_each_row(std::uint64_t set, const Visit& visit) {
  for (; set != 0; set &= set - 1) visit(static_cast<std::size_t>(std::countr_zero(set)));
}

/// The inputs for which the material's shaders need a value.
inline InputSet inputs_given_by(const Material& material) {
  const auto is_given = [&]<class T>(T Material::* member) { return static_cast<bool>(material.*member); };
  return ~optional_inputs |
         inputs_where([&](const MaterialInput& input) { return std::visit(is_given, input.member); });
}

/// Calls `visit` with each of the material's maps that is present.
template <class AnyMaterial, class Visit>
void for_each_map(AnyMaterial& material, const Visit& visit) {
  for_each_row(all_maps, [&](std::size_t row) {
    if (auto& map = material.*material_inputs[row].map.member) visit(*map);
  });
}

/// A tuple that holds `row` if it is a key of the scene, and is otherwise empty.
template <bool IsKey, class Row>
constexpr auto row_if(const Row& row) {
  if constexpr (IsKey) {
    return std::tuple(row);
  } else {
    return std::tuple();
  }
}

/// The rows of the field table for one input and for its map.
template <std::size_t Row>
constexpr auto fields_of_input() {
  constexpr MaterialInput input = material_inputs[Row];
  constexpr auto member = std::get<input.member.index()>(input.member);
  return std::tuple_cat(
      row_if<!input.meaning.empty()>(field(input.key, member, input.meaning, input.range)),
      row_if<!input.map.meaning.empty()>(field(input.map.key, input.map.member, input.map.meaning)));
}

/// The rows of the field table for all inputs. They are joined in one step, because each tuple on the way is
/// slow to compile.
template <std::size_t... Row>
constexpr auto material_input_fields(std::index_sequence<Row...> /*rows*/) {
  return std::tuple_cat(fields_of_input<Row>()...);
}

}  // namespace headlight
