// A scene's lights and materials, as the rows of numbers that shaders/rows.glsl reads.
#pragma once

#include <span>

#include "render/shader/features.hpp"

namespace headlight {

constexpr std::size_t light_rows = 5;

/// The GLSL that tells how many lights there are, and the code that each needs.
std::string light_macros(const Scene& scene);

/// As the shaders compute with it: decoded if it was typed in hex and the frame is `srgb`.
glm::vec3 working_color(const Color& color, bool srgb);

/// `unit` is the length in the scene that is 1 in the shaders.
std::vector<glm::vec4> pack_lights(const Scene& scene, bool srgb, const View& view, double unit);

/// How many rows pack_material() makes of these inputs. It is at least 1, since GLSL has no empty arrays.
std::size_t material_rows(InputSet inputs);

/// Each colour takes a row. Numbers fill the colours' spare fourth places, and then rows of their own.
std::vector<glm::vec4> pack_material(const Material& material, InputSet inputs, bool srgb);

/// The worlds of the frames that one pass lights, by their places in the group.
using GroupWorlds = std::span<const std::shared_ptr<const World>>;

/// The rows of each world's material of that index, one after the other.
std::vector<glm::vec4> pack_by_place(GroupWorlds worlds, std::size_t material, InputSet inputs);

/// The numbers of a Point that a G-buffer holds for these maps, as GLSL names them. Four go in a plane.
std::vector<std::string> gbuffer_channels(MapSet maps);

/// The GLSL from which shaders/material.glsl makes its structs, samplers and unpacking.
std::string material_macros(const ShaderVariant& variant, InputSet model_inputs);

}  // namespace headlight
