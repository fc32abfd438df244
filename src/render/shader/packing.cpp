#include "render/shader/packing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <glm/gtc/color_space.hpp>

#include "base/text.hpp"

namespace headlight {
namespace {

/// shaders/lighting.glsl's DIRECTIONAL, POINT or SPOT. As in OpenGL, a spot with a cutoff of 180 is a point
/// light, and its exponent is ignored.
int light_kind(const Light& light) {
  return static_cast<int>(light.type == LightType::spot && light.cutoff == 180 ? LightType::point
                                                                               : light.type);
}

/// What decides a light's code: the arguments of shaders/lighting.glsl's ADD_LIGHTS.
std::tuple<bool, int, bool, bool> traits_of(const Light* light) {
  return {!light->shadow, light_kind(*light), light->attenuation != Light{}.attenuation,
          light->ambient.value != glm::dvec3(0)};
}

/// Each of the first few lights gets code of its own, which shaders/rows.glsl needs for those that it passes
/// as varyings. Of the rest, alike lights share a loop, because compiling 64 separately would take a second.
constexpr std::size_t unrolled_lights = 4;

/// The lights in the order in which the shaders number them. Those with shadows keep their order among
/// themselves.
std::vector<const Light*> lights_in_rows(const Scene& scene) {
  std::vector<const Light*> lights = enabled_lights(scene);
  std::stable_sort(lights.begin() + static_cast<std::ptrdiff_t>(std::min(unrolled_lights, lights.size())),
                   lights.end(),
                   [](const Light* a, const Light* b) { return !b->shadow && traits_of(a) < traits_of(b); });
  return lights;
}

constexpr InputSet color_inputs = inputs_where(std::mem_fn(&MaterialInput::is_color));

/// Where an input starts, counted in floats from the start of the first row.
std::size_t offset_of(std::size_t row, InputSet inputs) {
  const InputSet earlier = inputs & ((InputSet{1} << row) - 1);
  if (has_row(color_inputs, row)) return std::size_t{4} * std::popcount(earlier & color_inputs);
  const std::size_t colors = std::popcount(inputs & color_inputs);
  const std::size_t number = std::popcount(earlier & ~color_inputs);
  return number < colors ? 4 * number + 3 : 3 * colors + number;
}

}  // namespace

std::string light_macros(const Scene& scene) {
  const std::vector<const Light*> lights = lights_in_rows(scene);
  std::string each;
  int shadows = 0;
  for (std::size_t first = 0, end = 1; first < lights.size(); first = end++) {
    const auto [unshadowed, kind, attenuated, has_ambient] = traits_of(lights[first]);
    while (first >= unrolled_lights && unshadowed && end < lights.size() &&
           traits_of(lights[end]) == traits_of(lights[first]))
      ++end;
    each += fmt::format(" DO({}, {}, {}, {}, {}, {})", first, end, kind, attenuated, has_ambient,
                        unshadowed ? -1 : shadows++);
  }
  return fmt::format("#define LIGHT_COUNT {}\n#define SHADOW_COUNT {}\n#define FOR_EACH_LIGHT(DO){}\n",
                     lights.size(), shadows, each);
}

glm::vec3 working_color(const Color& color, bool srgb) {
  if (color.hex && srgb) return glm::convertSRGBToLinear(color.value);
  if (!color.linear || srgb) return color.value;
  const double excess =
      std::max({color.value.r, color.value.g, color.value.b, 1.0});  // GLM would clamp it away
  return glm::convertLinearToSRGB(color.value / excess, 2.4) * std::pow(excess, 1 / 2.4);
}

std::vector<glm::vec4> pack_lights(const Scene& scene, bool srgb, const View& view, double unit) {
  std::vector<glm::vec4> rows;
  for (const Light* light : lights_in_rows(scene)) {
    const glm::dmat4 to_view =
        light->space == Space::world ? glm::inverse(view.camera_to_world) : glm::dmat4(1);
    const glm::dvec3 direction = glm::normalize(glm::dmat3(to_view) * light_direction(*light));
    const glm::dvec3 place =
        light->type == LightType::directional ? -direction : transform_point(to_view, light->position) / unit;
    const auto scaled = [&](const Color& color) {
      return working_color(color, srgb) * static_cast<float>(light->intensity);
    };
    const std::array<glm::vec4, light_rows> packed{
        {{place, light->exponent},
         {scaled(light->ambient), light->attenuation.x},
         {scaled(light->diffuse.value_or(light->color)), light->attenuation.y * unit},
         {scaled(light->specular.value_or(light->color)), light->attenuation.z * unit * unit},
         {direction, std::cos(glm::radians(light->cutoff))}}};
    rows.insert(rows.end(), packed.begin(), packed.end());
  }
  return rows;
}

std::size_t material_rows(InputSet inputs) {
  const int colors = std::popcount(inputs & color_inputs);
  return std::max({(2 * colors + std::popcount(inputs) + 3) / 4, colors, 1});
}

std::vector<glm::vec4> pack_material(const Material& material, InputSet inputs, bool srgb) {
  std::vector<glm::vec4> rows(material_rows(inputs), glm::vec4(0));
  for_each_row(inputs, [&](std::size_t row) {
    const std::size_t offset = offset_of(row, inputs);
    glm::vec4& packed = rows[offset / 4];
    const auto store = [&]<class T>(T Material::*member) {
      const T& value = material.*member;
      if constexpr (std::is_same_v<T, Given<Color>>) {
        packed = {working_color(value.value, srgb), packed.w};
      } else if constexpr (std::is_same_v<T, std::optional<Color>>) {
        packed = {working_color(value.value_or(Color()), srgb), packed.w};
      } else if constexpr (std::is_same_v<T, Given<double>>) {
        packed[offset % 4] = value.value;
      } else {
        packed[offset % 4] = value;
      }
    };
    std::visit(store, material_inputs[row].member);
  });
  return rows;
}

std::string material_macros(const ShaderVariant& variant, InputSet model_inputs) {
  std::string text = fmt::format(
      "#define MATERIAL_ROWS {}\n#define MAP_COUNT {}\n#define GBUFFER_MAP_COUNT {}\n",
      material_rows(variant.inputs), std::popcount(variant.maps), std::popcount(variant.gbuffer_maps));
  const auto add_list = [&](std::string_view name, std::uint64_t rows, const auto& arguments) {
    text += fmt::format("#define FOR_EACH_{}(DO)", name);
    for_each_row(rows, [&](std::size_t row) { text += " DO(" + arguments(row, material_inputs[row]) + ")"; });
    text += '\n';
  };
  const auto value = [&](std::size_t row, const MaterialInput& input) {
    const std::size_t offset = offset_of(row, variant.inputs);
    const std::string packed =
        fmt::format("rows[{}].{}", offset / 4, input.is_color() ? "xyz" : std::string(1, "xyzw"[offset % 4]));
    return fmt::format("{}, {}, {}", input.is_color() ? "vec3" : "float", input.key,
                       has_row(variant.inputs, row) ? packed : "0");
  };
  const auto map_among = [](MapSet maps) {
    return [maps](std::size_t row, const MaterialInput& input) {
      return fmt::format("{}, {}", input.map.key, std::popcount(maps & ((MapSet{1} << row) - 1)));
    };
  };
  add_list("INPUT", (InputSet{1} << material_inputs.size()) - 1, value);
  add_list("MODEL_INPUT", model_inputs, value);
  add_list("MAPPED_INPUT",
           inputs_where([](const MaterialInput& input) { return !input.map.channels.empty(); }),
           [](std::size_t, const MaterialInput& input) {
             return fmt::format("{}, {}, {}", input.key, input.map.key, input.map.channels);
           });
  add_list("FACTOR_MAP", factor_maps, map_among(factor_maps));
  add_list("BOUND_FACTOR_MAP", variant.maps & factor_maps,
           map_among(variant.shader == Shader::relight ? variant.gbuffer_maps : variant.maps));
  add_list("GBUFFER_MAP", variant.gbuffer_maps, map_among(variant.gbuffer_maps));
  int index = 0;
  for_each_row(variant.maps, [&](std::size_t row) {
    text += fmt::format("#define {} {}\n", upper_case(material_inputs[row].map.key), index++);
  });
  return text + ((variant.maps & factor_maps) != 0 ? "#define HAS_FACTOR_MAPS\n" : "");
}

}  // namespace headlight
