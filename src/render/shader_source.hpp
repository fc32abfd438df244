// From the files of shaders/ and a lighting model to the text that the driver compiles.
#pragma once

#include "render/shading.hpp"

namespace headlight {

/// Texture units after the maps'. The shaders get these as macros.
constexpr int environment_unit = map_slot_count;
constexpr int blurred_unit = environment_unit + 1;
constexpr int shadow_unit = blurred_unit + 1;  // four of them
constexpr int materials_unit = shadow_unit + 4;
constexpr int screen_unit = materials_unit + 1;  // a pass's own inputs, up to six

constexpr int blur_bands = 7;
constexpr int blur_rows = 64;  // of one band, which is twice as wide

/// The GLSL of the scene's lighting model, built in or from its file.
std::string read_model_source(const LightingModel& model);

/// Whether a model's source uses a member, such as "ks", of its surface or light.
bool model_reads(std::string_view source, std::string_view member);

bool reads_blurred_environment(std::string_view model_source);

/// The macros that hold for every draw of a frame. llvmpipe runs both sides of every branch, so what
/// does not change within a frame is settled here.
std::string frame_macros(const Scene& scene, std::string_view model_source);

/// A file of shaders/ with its includes, and the lighting model in place of "MODEL".
std::string assemble_shader(std::string_view file, std::string_view macros, std::string_view model_source);

/// A compiler's log, with the places in the model's source given as "file:line".
std::string explain_compile_error(const std::string& log, const std::string& model_file);

}  // namespace headlight
