// From the files of shaders/ and a lighting model to the text that the driver compiles.
#pragma once

#include "render/shader/features.hpp"

namespace headlight {

/// The texture units, which the shaders get as macros.
constexpr int environment_unit = 0;
constexpr int prefiltered_unit = 1;
constexpr int first_shadow_unit = 2;  // four of them
constexpr int material_table_unit = 6;
constexpr int albedo_table_unit = 7;
constexpr int behind_unit = 8;
constexpr int occlusion_unit = 9;
constexpr int vertex_table_unit = 10;
constexpr int first_input_unit = 11;  // a draw's maps, or the textures that a pass over the viewport reads

/// Compilers differ in how they name a source string, but all give its line. So the model's lines are
/// numbered from far above those of any other file.
constexpr int model_first_line = 20001;

/// Replaces each #include with that file of shaders/. "MODEL" stands for `model`.
std::string with_includes(std::string_view source, int first_line, std::string_view model = "");

/// What all the programs of a frame have in common.
struct FrameShaders {
  std::shared_ptr<const ModelSource> model;
  std::string macros;
  std::uint64_t hash = 0;

  /// `more_macros` say what the scene alone does not.
  FrameShaders(const Scene& scene, const World& world, std::shared_ptr<const ModelSource> lighting_model,
               const std::string& more_macros);
};

/// The vertex shader and the fragment shader.
std::pair<std::string, std::string> assemble_shaders(const FrameShaders& frame, const ShaderVariant& variant,
                                                     std::string_view device_macros);

/// A compiler's log, with the places in the model's source given as "file:line".
std::string explain_compile_error(const std::string& log, const ModelSource& model);

}  // namespace headlight
