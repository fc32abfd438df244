#include "render/shader/packing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <glm/gtc/color_space.hpp>

#include "base/text.hpp"

namespace headlight {
namespace {

/// shaders/lighting.glsl's DIRECTIONAL, POINT, SPOT, PUNCTUAL or PUNCTUAL_SPOT. As in OpenGL, a spot with a
/// cutoff of 180 is a point light, and its exponent is ignored.
int light_kind(const Light& light) {
  const LightType type = light.type == LightType::spot && light.cutoff == 180 ? LightType::point : light.type;
  return static_cast<int>(type) + (light.punctual && type != LightType::directional ? 2 : 0);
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

/// In GLSL. Every default colour is a grey.
std::string default_of(std::size_t row) {
  static const Material defaults;
  return fmt::format("{:e}", pack_material(defaults, InputSet{1} << row, true)[0].x);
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
    const double inverse_range = light->range > 0 ? unit / light->range : 0;
    const std::array<glm::vec4, light_rows> packed{
        {{place, light->punctual ? std::cos(glm::radians(light->inner_cutoff)) : light->exponent},
         {scaled(light->ambient), light->punctual ? inverse_range * inverse_range : light->attenuation.x},
         {scaled(light->diffuse.value_or(light->color)), light->attenuation.y * unit},
         {scaled(light->specular.value_or(light->color)), light->attenuation.z * unit * unit},
         {direction, std::cos(glm::radians(light->cutoff))}}};
    rows.append_range(packed);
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
    const auto store = [&]<class T>(T Material::* member) {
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

std::vector<glm::vec4> pack_by_place(GroupWorlds worlds, std::size_t material, InputSet inputs) {
  std::vector<glm::vec4> all;
  for (const std::shared_ptr<const World>& world : worlds) {
    const std::vector<glm::vec4> rows = pack_material(world->materials[material].values, inputs, world->srgb);
    all.append_range(rows);
  }
  return all;
}

std::vector<std::string> gbuffer_channels(MapSet maps) {
  std::vector<std::string> channels;
  for_each_row(maps, [&](std::size_t row) {
    const InputMap& map = material_inputs[row].map;
    for (const char channel : map.channels) channels.push_back(fmt::format("texels.{}.{}", map.key, channel));
    const std::size_t dot = map.turns.find('.');
    for (const char axis : map.turns.substr(dot + 1))
      channels.push_back(fmt::format("{}.{}", map.turns.substr(0, dot), axis));
  });
  return channels;
}

std::string material_macros(const ShaderVariant& variant, InputSet model_inputs) {
  const std::vector<std::string> channels = gbuffer_channels(variant.gbuffer_maps);
  std::string text =
      fmt::format("#define MATERIAL_ROWS {}\n#define MAP_COUNT {}\n#define MAP_PLANES {}\n",
                  material_rows(variant.inputs),
                  variant.maps != 0 ? 1 + std::ranges::max(variant.samplers) : 0, (channels.size() + 3) / 4);
  const auto add_list = [&](std::string_view name, std::uint64_t rows, const auto& arguments) {
    text += fmt::format("#define FOR_EACH_{}(DO)", name);
    for_each_row(rows, [&](std::size_t row) { text += " DO(" + arguments(row, material_inputs[row]) + ")"; });
    text += '\n';
  };
  const auto declared = [](std::size_t row, const MaterialInput& input) {
    return fmt::format("{}, {}, {}", input.is_color() ? "vec3" : "float", input.key, default_of(row));
  };
  const InputSet shared = (variant.features & feature_set(Feature::same_body_colors)) != 0 ? body_colors : 0;
  const auto packed = [&](std::size_t row, const MaterialInput& input) {
    const std::size_t offset = offset_of(row, variant.inputs);
    return fmt::format("{}, {}, {}, {}", input.key, offset / 4,
                       input.is_color() ? "xyz" : std::string(1, "xyzw"[offset % 4]),
                       has_row(shared, row) ? 0 : 1);
  };
  // Any other map is white. Vertex colours go with kd_map.
  const MapSet live_maps = variant.maps | variant.gbuffer_maps | map_named("kd_map");
  const auto sampled = [&](std::size_t row, const MaterialInput& input) {
    return fmt::format("{}, {}", input.map.key, variant.samplers[row]);
  };
  add_list("INPUT", (InputSet{1} << material_inputs.size()) - 1, declared);
  add_list("PACKED_INPUT", variant.inputs, packed);
  add_list("MODEL_INPUT", model_inputs, declared);
  add_list("MAPPED_INPUT", inputs_where([&](const MaterialInput& input) {
             return !input.map.channels.empty() && (live_maps & map_named(input.map.key)) != 0;
           }),
           [](std::size_t, const MaterialInput& input) {
             return fmt::format("{}, {}, {}", input.key, input.map.key, input.map.channels);
           });
  add_list("FACTOR_MAP", factor_maps, sampled);
  add_list("BOUND_FACTOR_MAP", variant.maps & factor_maps, sampled);
  text += "#define FOR_EACH_GBUFFER_CHANNEL(DO)";
  for (std::size_t i = 0; i < channels.size(); ++i)
    text += fmt::format(" DO({}, {}, {})", channels[i], i / 4, "xyzw"[i % 4]);
  text += '\n';
  for_each_row(variant.maps, [&](std::size_t row) {
    text += fmt::format("#define {} {}\n", upper_case(material_inputs[row].map.key), variant.samplers[row]);
  });
  for_each_row(variant.inputs & optional_inputs, [&](std::size_t row) {
    text += fmt::format("#define HAS_{}\n", upper_case(material_inputs[row].key));
  });
  return text + ((variant.maps & factor_maps) != 0 ? "#define HAS_FACTOR_MAPS\n" : "");
}

}  // namespace headlight
