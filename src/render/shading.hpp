// A scene's lights and materials, as the rows of numbers that shaders/rows.glsl reads.
#pragma once

#include <array>

#include "render/stage.hpp"

namespace headlight {

/// The lights that shine, in order.
std::vector<const Light*> enabled_lights(const Scene& scene);

constexpr std::size_t light_rows = 5;

/// How many lights there are, and the code that each needs.
std::string light_macros(const Scene& scene);

/// As the shaders compute with it: decoded if it is hex and the scene is sRGB.
glm::vec3 working_color(const Color& color, const Scene& scene);

/// `unit` is the length that is 1 in the shaders.
std::vector<glm::vec4> pack_lights(const Scene& scene, const View& view, double unit);

using MaterialRows = std::array<glm::vec4, 6>;
MaterialRows pack_material(const Look& look, const Scene& scene);

}  // namespace headlight
